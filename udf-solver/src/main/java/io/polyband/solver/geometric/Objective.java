package io.polyband.solver.geometric;

/**
 * What a program minimises.
 *
 * @param ranged whether the bands must hold over ranges of values, or at the present values only
 * @param mu what one recomputation costs, in refreshes
 */
public record Objective(Model model, boolean ranged, double mu) {

    public Objective {
        if (!(mu >= 0 && Double.isFinite(mu))) {
            throw new IllegalArgumentException("mu must be finite and not negative, but is " + mu);
        }
    }

    /** Refreshes alone, with no ranges: the paper's Optimal Refresh. */
    public static Objective refreshes(Model model) {
        return new Objective(model, false, 0);
    }

    /** Refreshes plus {@code mu} times recomputations: the paper's Dual DAB. A range is never below its band. */
    public static Objective totalCost(Model model, double mu) {
        return new Objective(model, true, mu);
    }
}
