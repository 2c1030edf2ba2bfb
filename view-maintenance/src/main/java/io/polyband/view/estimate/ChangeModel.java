package io.polyband.view.estimate;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.commons.math3.analysis.solvers.BrentSolver;

/**
 * How often values change.
 *
 * <p>A key changes as a Poisson process over its <em>exposure</em>: the time that has passed plus a weight for each of
 * its events, since an event is often the cause of a change or a sign of one. A look-up shows only whether there was a
 * change in a gap of exposure a. The likeliest rate Δ then solves Σ<sub>changed</sub> a/(e<sup>Δa</sup> − 1) =
 * Σ<sub>unchanged</sub> a. Here a gamma prior from the other keys is added, and each term is folded into the key's
 * {@link Evidence} when it is seen, so a key needs three numbers and no history. Old evidence fades.
 */
final class ChangeModel {
    /** The share of a key's evidence that outlives its next look-up. */
    private static final double MEMORY = 0.85;

    private static final double TYPICAL_RATE = Math.log(0.1);
    private static final double TYPICAL_SHAPE = Math.log(1.5);
    private static final double TYPICAL_EVENT_WEIGHT = Math.log(0.3);
    private static final double MIN_EXPOSURE = 1e-9;

    private final RecentFit fit = new RecentFit(TYPICAL_RATE, TYPICAL_SHAPE, TYPICAL_EVENT_WEIGHT);
    private Prior prior = Prior.of(fit.parameters());

    /** A key's look-ups, as if so many changes had been seen in so much exposure. */
    record Evidence(double changes, double slides, double events) {
        static final Evidence NONE = new Evidence(0, 0, 0);
    }

    /** The gamma distribution of all keys' rates, and how many slides of time an event counts for. */
    private record Prior(double shape, double exposure, double eventWeight) {
        static Prior of(double[] logarithms) {
            double shape = Math.exp(logarithms[1]);
            return new Prior(shape, shape / Math.exp(logarithms[0]), Math.exp(logarithms[2]));
        }

        double weigh(double slides, double events) {
            return slides + eventWeight * events;
        }

        double logUnchanged(Evidence evidence, double gap) {
            double seen = exposure + weigh(evidence.slides(), evidence.events());
            return -(shape + evidence.changes()) * Math.log1p(gap / seen);
        }
    }

    double exposure(Gap gap) {
        return Math.max(MIN_EXPOSURE, prior.weigh(gap.slides(), gap.events()));
    }

    /** The chance of at least one change in the gap, allowing for the doubt about the key's rate. */
    double chance(Evidence evidence, Gap gap) {
        return -Math.expm1(prior.logUnchanged(evidence, exposure(gap)));
    }

    /** The expected changes for a unit of exposure. */
    double rate(Evidence evidence) {
        return (prior.shape() + evidence.changes())
                / (prior.exposure() + prior.weigh(evidence.slides(), evidence.events()));
    }

    /** Learns from a look-up, and returns the key's new evidence. */
    Evidence observe(Evidence old, Gap gap, boolean changed) {
        fit.add(old.changes(), old.slides(), old.events(), gap.slides(), gap.events(), changed ? 1 : 0);
        Evidence faded = faded(old, gap);
        double changes = 0;
        double quietShare = 1;
        if (changed) {
            // Replace the likelihood 1 − e^(−u), u = Δa, by the gamma term with its slope and curvature at the root.
            double u = expectedChanges(faded, gap);
            double slope = u / Math.expm1(u);
            changes = slope * (u + slope);
            quietShare = Math.max(0, (changes - slope) / u);
        }
        return new Evidence(
                faded.changes() + changes,
                faded.slides() + quietShare * gap.slides(),
                faded.events() + quietShare * gap.events());
    }

    /** Learns from a look-up that tells of the last change: {@code quiet} has passed since. */
    Evidence observeTimed(Evidence old, Gap gap, Gap quiet) {
        fit.add(old.changes(), old.slides(), old.events(), gap.slides(), gap.events(), 1);
        Evidence faded = faded(old, gap);
        return new Evidence(faded.changes() + 1, faded.slides() + quiet.slides(), faded.events() + quiet.events());
    }

    /** A look-up moments after the last says next to nothing, and must not wipe out what is known. */
    private static Evidence faded(Evidence old, Gap gap) {
        double kept = Math.pow(MEMORY, Math.min(1, gap.slides()));
        return new Evidence(kept * old.changes(), kept * old.slides(), kept * old.events());
    }

    /** The logarithm of the chance that a gap is quiet or not. */
    double likelihood(Evidence evidence, Gap gap, boolean changed) {
        double quiet = prior.logUnchanged(evidence, exposure(gap));
        return changed ? Math.log(-Math.expm1(quiet)) : quiet;
    }

    /** The logarithm of the density, for a slide, of a last change after which this has passed. */
    double timedLikelihood(Evidence evidence, Gap quiet) {
        Evidence after = new Evidence(
                evidence.changes(), evidence.slides() + quiet.slides(), evidence.events() + quiet.events());
        double inSlide = exposure(new Gap(1, quiet.events() / Math.max(1, quiet.slides())));
        return likelihood(evidence, quiet, false) + Math.log(rate(after) * inSlide);
    }

    /** Solves the rate equation for u = Δa, given that the gap held a change. */
    private double expectedChanges(Evidence evidence, Gap gap) {
        double shape = prior.shape() + evidence.changes();
        double before = rate(evidence) * exposure(gap);
        double added = new BrentSolver(1e-6)
                .solve(
                        100,
                        extra -> {
                            double u = before * (1 + extra / shape);
                            return u / Math.expm1(u) - extra;
                        },
                        0,
                        1);
        return before * (1 + added / shape);
    }

    void refit() {
        fit.refit(
                point -> RecentFit.near(point[0], TYPICAL_RATE, 2)
                        + RecentFit.near(point[1], TYPICAL_SHAPE, 0.6)
                        + RecentFit.near(point[2], TYPICAL_EVENT_WEIGHT, 2),
                point -> {
                    Prior tried = Prior.of(point);
                    return sample -> {
                        double gap = Math.max(MIN_EXPOSURE, tried.weigh(sample[3], sample[4]));
                        double quiet = tried.logUnchanged(new Evidence(sample[0], sample[1], sample[2]), gap);
                        return sample[5] == 0 ? quiet : Math.log(-Math.expm1(quiet));
                    };
                });
        prior = Prior.of(fit.parameters());
    }

    void write(DataOutput out) throws IOException {
        fit.write(out);
    }

    void restore(DataInput in) throws IOException {
        fit.restore(in);
        prior = Prior.of(fit.parameters());
    }
}
