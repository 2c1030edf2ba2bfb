package io.polyband.solver.geometric;

import java.util.Arrays;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.solvers.AllowedSolution;
import org.apache.commons.math3.analysis.solvers.PegasusSolver;
import org.apache.commons.math3.exception.MathIllegalArgumentException;
import org.apache.commons.math3.exception.MathIllegalStateException;

/**
 * Solves one constraint by iterating its optimality conditions, with no matrix at all.
 *
 * <p>Bands and ranges are measured in time. An item's <em>span</em> is its band over its rate. Only the first range to
 * be left causes a recomputation, so at the optimum all ranges last equally long, the <em>horizon</em>, except that none
 * is below its band. The cost is {@code sum of weight * exits(span) + mu * exits(horizon)}. Each round replaces the
 * drift by its tangent, solves that problem exactly, and scales the answer back onto the bound. A fixed point meets the
 * KKT conditions of a program that is convex in logarithms, so it is the optimum.
 *
 * <p>A round is linear in the polynomial's size, and a solve starts from the last one. Not thread-safe.
 */
final class OneQuery {
    /** The drift aims this far below the bound, so that it holds however a reader rounds. */
    private static final double MARGIN = 1e-12;

    private static final int MAX_ROUNDS = 2_000;
    private static final int MAX_STEPS = 200;
    private static final double JUMP = 1e10;

    /** Within this share of the bound, the tangent is a good enough guide to it. */
    private static final double NEAR = 0.25;

    private final Objective objective;
    private final DriftLimit constraint;
    private final Drift drift;
    private final boolean hasRanges;
    private final double target;
    private final double[] values;
    private final double[] rates;
    private final double[] weights;
    private final double[] spans;
    private final double[] proposal;
    private final double[] bands;
    private final double[] ranges;

    /** The drift's derivatives by each span, and by each range over its rate. */
    private final double[] bandPrices;

    private final double[] rangePrices;

    /** The drift's derivative by the logarithm of a factor on all bands and ranges. */
    private double slope;

    private double horizon = 1;

    OneQuery(Program program, DriftLimit constraint) {
        this.objective = program.objective();
        this.constraint = constraint;
        int size = constraint.polynomial().variables();
        drift = new Drift(constraint.polynomial());
        hasRanges = objective.ranged() && !constraint.polynomial().isLinear();
        target = constraint.bound() * (1 - MARGIN);
        values = new double[size];
        rates = new double[size];
        weights = new double[size];
        spans = new double[size];
        proposal = new double[size];
        bands = new double[size];
        ranges = new double[size];
        bandPrices = new double[size];
        rangePrices = new double[size];
        for (int variable = 0; variable < size; variable++) {
            values[variable] = program.value(constraint.item(variable));
            rates[variable] = program.rate(constraint.item(variable));
            weights[variable] = 1;
            spans[variable] = 1;
        }
    }

    /** Improves the spans and the horizon until no ratio between them moves by more than the tolerance. */
    void solve(double tolerance) {
        if (constraint.polynomial().isLinear()) {
            solveLinear();
            return;
        }
        double safeDamping = 2
                / (2
                        + (constraint.polynomial().degree() - 2.0)
                                / (objective.model().exponent() + 1));
        double damping = 1;
        double lastMove = Double.POSITIVE_INFINITY;
        for (int round = 0; round < MAX_ROUNDS && lastMove > tolerance; round++) {
            double move = step(scaleToBound(NEAR), damping);
            if (move > lastMove / 2 && round > 1) {
                damping = safeDamping;
            }
            lastMove = move;
        }
        scaleToBound();
    }

    /** The closed form: a linear drift is its own tangent. */
    private void solveLinear() {
        evaluate();
        double load = 0;
        for (int variable = 0; variable < spans.length; variable++) {
            spans[variable] = objective.model().bestSpan(weights[variable], bandPrices[variable]);
            load += bandPrices[variable] * spans[variable];
        }
        scale(target / load);
        scaleToBound();
    }

    /** Moves towards the optimum of the tangent problem, and returns the relative length of an undamped move. */
    private double step(double load, double damping) {
        double horizonPrice = hasRanges ? horizonPrice() : 0;
        double nextHorizon = hasRanges ? objective.model().bestSpan(1, horizonPrice) : 0;
        double tangent = 0;
        for (int variable = 0; variable < spans.length; variable++) {
            // A span beyond the horizon drags its range along and pays for both; between the two prices it sticks.
            double low = bandPrices[variable];
            double share = weights[variable] * horizonPrice;
            double price = share <= low ? low : Math.min(share, low + rangePrices[variable]);
            proposal[variable] = objective.model().bestSpan(weights[variable], price);
            tangent += low * proposal[variable] + rangePrices[variable] * larger(proposal[variable], nextHorizon);
        }
        double toBound = (slope + target - load) / tangent;
        double move = 0;
        for (int variable = 0; variable < spans.length; variable++) {
            double ratio = proposal[variable] * toBound / spans[variable];
            move = larger(move, Math.abs(ratio - 1));
            spans[variable] *= damping == 1 ? ratio : Math.pow(ratio, damping);
        }
        if (hasRanges) {
            double ratio = nextHorizon * toBound / horizon;
            move = larger(move, Math.abs(ratio - 1));
            horizon *= damping == 1 ? ratio : Math.pow(ratio, damping);
        }
        return move;
    }

    /**
     * The root W of {@code mu * W = sum of clamp(a + d - weight * W, 0, d)}, for band prices a and range prices d. The
     * sum is piecewise linear and falls with W, so Newton's method is exact once it is on the right piece.
     */
    private double horizonPrice() {
        double total = 0;
        double above = 0;
        for (int variable = 0; variable < spans.length; variable++) {
            if (constraint.polynomial().isCurvedIn(variable)) {
                total += rangePrices[variable];
                above = larger(above, (bandPrices[variable] + rangePrices[variable]) / weights[variable]);
            }
        }
        if (objective.mu() == 0) {
            return above;
        }
        above = Math.min(above, total / objective.mu());
        double below = 0;
        double price = above;
        for (int step = 0; step < MAX_STEPS; step++) {
            double constant = 0;
            double fall = objective.mu();
            for (int variable = 0; variable < spans.length; variable++) {
                double share = weights[variable] * price;
                if (share <= bandPrices[variable]) {
                    constant += rangePrices[variable];
                } else if (share < bandPrices[variable] + rangePrices[variable]) {
                    constant += bandPrices[variable] + rangePrices[variable];
                    fall += weights[variable];
                }
            }
            double next = constant / fall;
            if (Math.abs(next - price) <= MARGIN * price || above - below <= MARGIN * above) {
                break;
            }
            below = next > price ? price : below;
            above = next < price ? price : above;
            price = next > below && next < above ? next : (below + above) / 2;
        }
        return price;
    }

    /** Scales spans and horizon together until the drift is a hair within the bound. */
    void scaleToBound() {
        scaleToBound(MARGIN / 2);
    }

    /** Newton's method on logarithms, in which the drift is convex and nearly straight. Returns the drift. */
    private double scaleToBound(double tolerance) {
        for (int step = 0; step < MAX_STEPS; step++) {
            double load = evaluate();
            if (Math.abs(load / target - 1) <= tolerance) {
                return load;
            }
            double elasticity = slope / load;
            if (Double.isFinite(elasticity)) {
                scale(Math.exp((Math.log(target) - Math.log(load)) / elasticity));
            } else {
                scale(load == 0 ? JUMP : 1 / JUMP);
            }
        }
        throw beyondPrecision();
    }

    private static ArithmeticException beyondPrecision() {
        return new ArithmeticException("the values, rates and bound are too far apart for double precision");
    }

    /** With the spans fixed and within the bound, lengthens the horizon until the bound is used up. */
    void widenHorizon() {
        if (!hasRanges) {
            return;
        }
        // No range is below its band, so a horizon up to the shortest span comes free.
        double within = Math.max(horizon, shortestCurvedSpan());
        UnivariateFunction excess = candidate -> {
            horizon = candidate;
            double load = evaluate() / target;
            return load < 2 ? load - 1 : 1;
        };
        if (excess.value(within) < 0) {
            while (excess.value(2 * within) < 0) {
                if (within == 0 || Double.isInfinite(within)) {
                    throw beyondPrecision();
                }
                within *= 2;
            }
            try {
                within = new PegasusSolver(1e-9, 0, 0)
                        .solve(MAX_ROUNDS, excess, within, 2 * within, AllowedSolution.BELOW_SIDE);
            } catch (MathIllegalArgumentException | MathIllegalStateException noRoot) {
                throw (ArithmeticException) beyondPrecision().initCause(noRoot);
            }
        }
        horizon = within;
    }

    private double shortestCurvedSpan() {
        double shortest = Double.POSITIVE_INFINITY;
        for (int variable = 0; variable < spans.length; variable++) {
            if (constraint.polynomial().isCurvedIn(variable)) {
                shortest = Math.min(shortest, spans[variable]);
            }
        }
        return shortest;
    }

    boolean isWithinBound() {
        return evaluate() <= target * (1 + 0.75 * MARGIN);
    }

    /** Returns the drift at the present spans and horizon, and sets the prices and the slope there. */
    private double evaluate() {
        for (int variable = 0; variable < spans.length; variable++) {
            bands[variable] = rates[variable] * spans[variable];
            ranges[variable] = hasRanges ? rates[variable] * larger(spans[variable], horizon) : 0;
        }
        double load = drift.evaluate(values, bands, ranges);
        slope = 0;
        for (int variable = 0; variable < spans.length; variable++) {
            bandPrices[variable] = rates[variable] * drift.byBand(variable);
            rangePrices[variable] = hasRanges ? rates[variable] * drift.byRange(variable) : 0;
            slope += bands[variable] * drift.byBand(variable) + ranges[variable] * drift.byRange(variable);
        }
        return load;
    }

    /** {@link Math#max} also orders NaN and the two zeros, which makes a solve measurably slower. */
    private static double larger(double first, double second) {
        return first > second ? first : second;
    }

    private void scale(double factor) {
        for (int variable = 0; variable < spans.length; variable++) {
            spans[variable] *= factor;
        }
        horizon *= factor;
    }

    /** Takes this query's spans from those of all items. */
    void moveTo(double[] itemSpans, double newHorizon) {
        Arrays.setAll(spans, variable -> itemSpans[constraint.item(variable)]);
        horizon = newHorizon;
    }

    /** Lowers the spans of all items to this query's, where those are shorter. */
    void limit(double[] itemSpans) {
        for (int variable = 0; variable < spans.length; variable++) {
            int item = constraint.item(variable);
            itemSpans[item] = Math.min(itemSpans[item], spans[variable]);
        }
    }

    /** Sets the share of the variable's refreshes that this query pays for. */
    void weigh(int variable, double weight) {
        weights[variable] = weight;
    }

    double cost() {
        double cost = hasRanges ? objective.mu() * objective.model().exits(horizon) : 0;
        for (int variable = 0; variable < spans.length; variable++) {
            cost += costOf(variable);
        }
        return cost;
    }

    double costOf(int variable) {
        return weights[variable] * objective.model().exits(spans[variable]);
    }

    double span(int variable) {
        return spans[variable];
    }

    double horizon() {
        return horizon;
    }
}
