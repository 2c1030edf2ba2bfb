package io.polyband.solver.joint;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Brings an overloaded query back within its bound, at the least cost in messages that a greedy choice finds. */
final class Repair {
    /** A tighter band costs its own message and the source's answer. */
    static final double TIGHTENING_COST = 2;

    /** The least and the most by which a band is cut in one step. */
    private static final double LEAST_CUT = 0.05;

    private static final double MOST_CUT = 0.25;

    /** Above this load, picking single items is not worth it, and all are cut alike. */
    private static final double HEAVY_LOAD = 1.25;

    private static final int MAX_RETREATS = 12;

    /** Choosing one cut takes a look at every item. After this many, one look serves a cut of each. */
    private static final int SINGLE_CUTS = 64;

    private static final double NO_EXCESS = 1e-9;

    private final Sensitivity gauge;
    private final Consumer<PricedItem> send;

    /** Every source whose band is cut is handed to {@code send}. */
    Repair(Sensitivity gauge, Consumer<PricedItem> send) {
        this.gauge = gauge;
        this.send = send;
    }

    /** Measures a constraint and cuts bands until it holds. Cutting never harms another constraint. */
    void enforce(Constraint constraint, double horizon) {
        gauge.measure(constraint);
        for (int retreat = 0; !(constraint.load() <= HEAVY_LOAD); retreat++) {
            double load = constraint.load();
            // Gains fall too as ranges and bands shrink, so go only part of the way before measuring again.
            double factor = retreat >= MAX_RETREATS ? 0 : Double.isFinite(load) ? Math.pow(load, -0.7) : 0.25;
            boolean rangesShrank = false;
            if (!Double.isFinite(load)) {
                for (PricedItem source : constraint.sources) {
                    rangesShrank |= shrinkRange(source);
                }
            }
            if (!rangesShrank || factor == 0) {
                cutAll(constraint, factor);
            }
            gauge.measure(constraint);
        }
        double load = constraint.load();
        if (load > 1) {
            for (int cuts = 0; load > Pricing.FULL_LOAD + NO_EXCESS; cuts++) {
                double excess = load - Pricing.FULL_LOAD;
                load -= cuts < SINGLE_CUTS
                        ? cutCheapest(constraint, excess, horizon)
                        : cutCheapestFirst(constraint, excess, horizon);
            }
        }
    }

    /** Pulls a range in towards the value, keeping it inside the old one. Returns whether it was wider than the band. */
    private static boolean shrinkRange(PricedItem source) {
        boolean wide = source.reach > source.band;
        source.anchor = source.value + (source.anchor - source.value) / 4;
        source.reach /= 4;
        return wide;
    }

    private void cutAll(Constraint constraint, double factor) {
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            PricedItem source = constraint.sources[slot];
            if (constraint.share(slot, source.band) > negligible(constraint) || (factor == 0 && source.band > 0)) {
                source.band *= factor;
                send.accept(source);
            }
        }
    }

    /** Shares this small add up to a tenth at most, so an overloaded query always has a larger one to cut. */
    private static double negligible(Constraint constraint) {
        return 0.1 / constraint.sources.length;
    }

    /** Cuts the band that gives relief most cheaply, and returns the relief. */
    private double cutCheapest(Constraint constraint, double excess, double horizon) {
        int best = -1;
        double bestCost = Double.POSITIVE_INFINITY;
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            if (isWorthCutting(constraint, slot)) {
                double cost = costOfRelief(constraint, slot, excess, horizon);
                if (best < 0 || cost < bestCost) {
                    best = slot;
                    bestCost = cost;
                }
            }
        }
        return cut(constraint, best, excess);
    }

    /** Cuts bands in order of cost, each once at most, until the excess is gone. Returns the relief. */
    private double cutCheapestFirst(Constraint constraint, double excess, double horizon) {
        List<Candidate> candidates = IntStream.range(0, constraint.sources.length)
                .filter(slot -> isWorthCutting(constraint, slot))
                .mapToObj(slot -> new Candidate(slot, costOfRelief(constraint, slot, excess, horizon)))
                .sorted(Comparator.comparingDouble(Candidate::cost))
                .toList();
        double relief = 0;
        for (Candidate candidate : candidates) {
            relief += cut(constraint, candidate.slot(), excess - relief);
            if (excess - relief <= NO_EXCESS) {
                break;
            }
        }
        return relief;
    }

    private static boolean isWorthCutting(Constraint constraint, int slot) {
        return constraint.share(slot, constraint.sources[slot].band) > negligible(constraint);
    }

    /** The messages that cutting this item's band would cost, for each unit of the excess that it removes. */
    private static double costOfRelief(Constraint constraint, int slot, double excess, double horizon) {
        PricedItem source = constraint.sources[slot];
        double share = constraint.share(slot, source.band);
        double cut = depthOfCut(source, share, excess);
        double refreshes = source.movement.messages(source.band * (1 - cut)) - source.movement.messages(source.band);
        return source.messageCost()
                * (horizon * refreshes + (source.sending ? 0 : TIGHTENING_COST))
                / Math.min(excess, cut * share);
    }

    private static double depthOfCut(PricedItem source, double share, double excess) {
        return Math.min(MOST_CUT, Math.max(source.sending ? 0 : LEAST_CUT, excess / share));
    }

    /** Cuts one band, and returns the relief. */
    private double cut(Constraint constraint, int slot, double excess) {
        PricedItem source = constraint.sources[slot];
        double share = constraint.share(slot, source.band);
        double cut = depthOfCut(source, share, excess);
        source.band *= 1 - cut;
        send.accept(source);
        return cut * share;
    }

    private record Candidate(int slot, double cost) {}
}
