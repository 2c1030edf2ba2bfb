package io.polyband.solver.joint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the bands and ranges that would cost the least, in messages and {@linkplain ResultRate results}, if sending them were free.
 *
 * <p>The problem splits by prices. Given a price for each query's load, each item takes the band at which a little more
 * would save as many messages as it costs its queries. Each price is then multiplied by the square of its load, and so
 * on, from the prices of the last time. A round is linear in the number of terms, and queries that share no item never
 * meet. Since gains depend on the ranges, they are measured again whenever the bands have moved far.
 *
 * <p>An item that other shards read also pays their prices. Shards that take their {@linkplain #step steps} together
 * therefore come to the bands that one solver would.
 */
final class Pricing {
    /** The load to aim for. The rest absorbs small moves without any band being sent. */
    static final double FULL_LOAD = 0.99;

    /** A pass looks at every query this many times, and in between runs so many rounds on the tight ones. */
    private static final int SWEEPS = 2;

    private static final int ROUNDS = 10;

    /** A query at its least price and below this load is slack: a round would leave its price as it is. */
    private static final double SLACK = 0.9;

    /** Where results have a cost, a query below this load is slack: its price moves little, so one step a sweep will do. */
    private static final double ROOMY = 0.6;

    /** Shards exchange prices after so many rounds. With many more, each would answer stale prices, and they would swing. */
    private static final int ROUNDS_PER_STEP = 2;

    private static final int MAX_PASSES = 8;

    /** Passes end once no band changes by more than this factor. */
    private static final double SETTLED = 1.5;

    /** Or once no change moves a load by more than this. */
    private static final double NEGLIGIBLE = 0.01;

    /** The messages that leaving a range is taken to cost. */
    private static final double EXIT_COST = 0.4;

    /** One item's range may add this much to a query's load at most. */
    private static final double MAX_RANGE_LOAD = 0.25;

    /** Prices stay above this share of an item's messages, so that a query can soon matter again. */
    private static final double LEAST_PRICE = 1e-4;

    /** A band below this share of a typical step saves nothing. */
    private static final double USELESS = 0.05;

    /** How much a band or range may grow over what is known of the item's scale. */
    private static final double MAX_GROWTH = 1e3;

    /** Where the search for a metered source's first band starts, as a share of its value. */
    private static final double METERED_SEED = 0.01;

    private static final int MAX_RETREATS = 12;

    private final Sensitivity gauge;
    private final double resultCost;
    private final List<PricedItem> sources;
    private final List<Constraint> constraints;

    /** The ideal bands at the beginning of the pass. */
    private final double[] before;

    private List<Constraint> tight = List.of();
    private int round;
    private boolean fitted;
    private int passes;

    /** Takes the sources that have a value, and the constraints that lack none. */
    Pricing(Sensitivity gauge, double resultCost, List<PricedItem> sources, List<Constraint> constraints) {
        this.gauge = gauge;
        this.resultCost = resultCost;
        this.sources = sources;
        this.constraints = constraints;
        before = new double[sources.size()];
        sources.forEach(Pricing::seed);
    }

    List<PricedItem> sources() {
        return sources;
    }
    /** The same problem, to be solved once more from the prices that have been found. */
    Pricing again() {
        return new Pricing(gauge, resultCost, sources, constraints);
    }

    /** Solves to the end, with the other shards' quotes as they are. */
    void finish() {
        for (boolean done = false; !done; ) {
            done = step();
        }
    }
    /**
     * Goes on until the other shards' quotes are needed again. Returns true at the end, when each source has its ideal band and
     * reach. It leaves the constraints' gains out of date.
     */
    boolean step() {
        if (round < SWEEPS * ROUNDS) {
            runRounds();
            return false;
        }
        if (!fitted) {
            fitBands();
            constraints.forEach(gauge::measureBend);
            sources.forEach(Pricing::priceRange);
            fitted = true;
            return false;
        }
        boolean settled = true;
        for (int index = 0; index < before.length; index++) {
            settled &= moveOn(sources.get(index), before[index]);
        }
        round = 0;
        fitted = false;
        if (++passes < MAX_PASSES && !settled) {
            return false;
        }
        sources.forEach(Pricing::dropIfUseless);
        return true;
    }

    private void runRounds() {
        if (round == 0) {
            constraints.forEach(this::measure);
            Arrays.setAll(before, index -> sources.get(index).idealBand);
        }
        if (round % ROUNDS == 0) {
            tight = setSlackAside();
            sumPrices();
        }
        for (int end = round + ROUNDS_PER_STEP; round < end; round++) {
            chooseBands();
            tight.forEach(this::reprice);
            sumPrices();
        }
        if (round == SWEEPS * ROUNDS) {
            constraints.forEach(constraint -> constraint.lastLoad = constraint.idealLoad());
            sources.forEach(Pricing::findFullest);
        }
    }

    private static void findFullest(PricedItem source) {
        source.fullest = 0;
        for (int index = 0; index < source.readers.size(); index++) {
            Constraint constraint = source.readers.query(index);
            source.fullest = constraint.missing == 0 ? Math.max(source.fullest, constraint.lastLoad) : source.fullest;
        }
    }

    /** At the ends of a double's range the estimates overflow. Band 0 is safe whatever they were. */
    private static void dropIfUseless(PricedItem source) {
        boolean usable = Double.isFinite(source.idealBand + source.idealReach);
        source.idealBand = !usable || source.idealBand < USELESS * source.movement.step() ? 0 : source.idealBand;
        source.idealReach = usable ? source.idealReach : 0;
    }

    private static void seed(PricedItem source) {
        if (source.idealBand == 0 && source.statement != null) {
            // After a restore this is the last run's answer. From far below it, one solve would not get there.
            source.idealBand = source.statement.band();
        }
        if (source.idealBand == 0 && source.isMetered()) {
            // Others creep up on their bands over several solves, at a cost in messages that is trifling within the
            // job.
            source.idealBand = METERED_SEED * Math.abs(source.value);
        }
        double least = source.movement.step() > 0 ? USELESS * source.movement.step() : 1e-6 * Math.abs(source.value);
        boolean known = source.idealBand > 0 && source.movement.step() == 0;
        source.idealBand = Math.min(source.cap, known ? source.idealBand : Math.max(source.idealBand, least));
    }

    /** Measures a constraint, first drawing back from any place where its formula is undefined or has no bound. */
    private void measure(Constraint constraint) {
        gauge.measureIdeal(constraint);
        for (int retreat = 0; !Double.isFinite(constraint.idealLoad()); retreat++) {
            for (int slot = 0; slot < constraint.sources.length; slot++) {
                PricedItem source = constraint.sources[slot];
                source.idealReach /= 4;
                source.idealBand = retreat < MAX_RETREATS ? source.idealBand / 4 : 0;
            }
            gauge.measureIdeal(constraint);
        }
        constraint.results.estimate(constraint);
        boolean cheapest = constraint.price <= constraint.leastPrice;
        constraint.leastPrice = leastPrice(constraint);
        if (constraint.price == 0) {
            constraint.price = constraint.leastPrice / LEAST_PRICE;
        } else if (cheapest) {
            constraint.price = constraint.leastPrice;
        }
    }

    /** Sums up once what the slack queries charge, and returns the others. Of thousands of queries, most are slack. */
    private List<Constraint> setSlackAside() {
        for (PricedItem source : sources) {
            source.slackPrice = 0;
        }
        List<Constraint> tight = new ArrayList<>();
        for (Constraint constraint : constraints) {
            double load = constraint.idealLoad();
            if (resultCost > 0 ? load > ROOMY : load > SLACK || constraint.price > constraint.leastPrice) {
                tight.add(constraint);
            } else {
                if (resultCost > 0) {
                    reprice(constraint);
                }
                for (int slot = 0; slot < constraint.sources.length; slot++) {
                    constraint.sources[slot].slackPrice += constraint.price * constraint.gain[slot];
                }
            }
        }
        return tight;
    }

    private void sumPrices() {
        for (PricedItem source : sources) {
            source.ownPrice = source.slackPrice;
        }
        for (Constraint constraint : tight) {
            for (int slot = 0; slot < constraint.sources.length; slot++) {
                constraint.sources[slot].ownPrice += constraint.price * constraint.gain[slot];
            }
        }
    }

    private void chooseBands() {
        for (PricedItem source : sources) {
            if (source.idealBand
                    > 0) { // Exact where messages fall with the square of the band, and a cautious step elsewhere.
                double band = source.idealBand * Math.cbrt(source.movement.saving(source.idealBand) / source.price());
                source.idealBand = Double.isNaN(band) ? 0 : Math.min(band, widest(source));
            }
        }
    }

    private void reprice(Constraint constraint) {
        double load = Math.min(1e3, Math.max(1e-2, constraint.idealLoad()));
        double forResults = resultCost > 0 ? constraint.results.step(constraint.price, load, resultCost) : 0;
        constraint.price = Math.max(Math.max(constraint.price * load * load, forResults), constraint.leastPrice);
    }

    private static double leastPrice(Constraint constraint) {
        double messages = 0;
        int counted = 0;
        for (PricedItem source : constraint.sources) {
            if (source.idealBand > 0) {
                messages += source.messageCost() * source.movement.messages(source.idealBand);
                counted++;
            }
        }
        return LEAST_PRICE * messages / Math.max(1, counted);
    }

    /** Scales each band by its fullest query, which makes every load right whether or not the prices have settled. Where results have a cost, room that is left is no waste. */
    private void fitBands() {
        for (PricedItem source : sources) {
            if (source.idealBand > 0) {
                double scale = FULL_LOAD / Math.max(source.fullest, source.elsewhere.load());
                source.idealBand =
                        Math.min(source.idealBand * (resultCost == 0 ? scale : Math.min(1, scale)), widest(source));
            }
        }
    }

    private static void priceRange(PricedItem source) {
        double reachPrice = 0;
        double sharpest = 0;
        for (int index = 0; index < source.readers.size(); index++) {
            Constraint constraint = source.readers.query(index);
            if (constraint.missing == 0) {
                double bend = constraint.bend[source.readers.slot(index)];
                reachPrice += constraint.price * bend;
                sharpest = Math.max(sharpest, bend);
            }
        }
        source.reachPrice = reachPrice;
        source.sharpest = sharpest;
    }

    /** Chooses the item's range, and the band to measure with next. Returns whether both have settled. */
    private static boolean moveOn(PricedItem source, double bandBefore) {
        double reachPrice = source.reachPrice + source.elsewhere.rangePrice() * source.movement.variance();
        double sharpest = Math.max(source.sharpest, source.elsewhere.bend());
        // Leaving a range of radius r costs EXIT_COST·variance/r², and keeping it costs reachPrice·r.
        double reach = Math.cbrt(2 * EXIT_COST * source.messageCost() * source.movement.variance() / reachPrice);
        double widest = Math.min(MAX_RANGE_LOAD / sharpest, MAX_GROWTH * (source.idealBand + source.movement.step()));
        reach = reach < widest ? reach : widest;

        // Where gains grow with the band itself, as for x² near 0, a full step would overshoot and swing back.
        double feedback = Math.min(1, sharpest * (reach + source.idealBand));
        double extentBefore = bandBefore + source.idealReach;
        if (bandBefore > 0 && source.idealBand > bandBefore) {
            source.idealBand *= Math.pow(bandBefore / source.idealBand, feedback / (1 + feedback));
        }
        source.idealReach = reach;
        double extent = source.idealBand + reach;
        return sharpest * Math.abs(extent - extentBefore) <= NEGLIGIBLE
                || (extent <= SETTLED * extentBefore && extentBefore <= SETTLED * extent);
    }

    private static double widest(PricedItem source) {
        return Math.min(source.cap, MAX_GROWTH * (1 + Math.abs(source.value) + source.movement.step()));
    }
}
