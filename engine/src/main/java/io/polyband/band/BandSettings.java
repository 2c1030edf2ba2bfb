package io.polyband.band;

import java.io.Serializable;
import java.time.Duration;

/**
 * The {@code bands} section of the configuration. All from {@code model} on tune the paper's policies alone. In the file
 * a constant is written in lower case with hyphens.
 *
 * @param resultCost how many messages one result costs {@code joint}
 * @param mu how many messages one recomputation costs
 */
public record BandSettings(
        PolicyName policy,
        double resultCost,
        Model model,
        double mu,
        Signs signs,
        Rates rates,
        Duration aaoPeriod,
        Backend solver)
        implements Serializable {

    public static final BandSettings DEFAULTS = new BandSettings(
            PolicyName.JOINT,
            1,
            Model.MONOTONIC,
            5,
            Signs.DIFFERENT_SUM,
            Rates.LEARNED,
            Duration.ofMinutes(10),
            Backend.BUILTIN);

    public BandSettings withPolicy(PolicyName other) {
        return new BandSettings(other, resultCost, model, mu, signs, rates, aaoPeriod, solver);
    }

    /** Who chooses the bands. */
    public enum PolicyName {
        JOINT,
        DUAL_DAB,
        OPTIMAL_REFRESH,
        AAO,
        PERCENT,
        EXACT
    }

    /** How an item is assumed to move. */
    public enum Model {
        MONOTONIC,
        RANDOM_WALK
    }

    /** How a polynomial with negative coefficients becomes a geometric program. */
    public enum Signs {
        DIFFERENT_SUM,
        HALF_AND_HALF
    }

    /** Where the items' rates of change come from. */
    public enum Rates {
        LEARNED,
        EQUAL
    }

    /** What solves the geometric programs. */
    public enum Backend {
        BUILTIN,
        JOPTIMIZER
    }
}
