package io.polyband.solver.joint;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Products;
import io.polyband.query.Bound;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One contender of a {@link Contest}. Near the lead it is priced like a query of its own, as far as its {@link Regime}
 * goes. Further back it is only fenced below the lead. A multiple of one item needs no price: its band is known.
 */
final class Arm {
    /** What an arm asks for. */
    interface Demands {
        double valueOf(String item);

        void price(Arm arm, @Nullable Formula formula, Bound bound);

        void raise(Fence fence);

        void lower(Fence fence);
    }

    /** In bounds behind the lead: from where an arm is fenced, and from where a fenced one is priced again. */
    private static final double FAR = 3;

    private static final double NEAR = 0.5;

    /** A fence is moved to widen a band this many times, since the message costs as much as a refresh. */
    private static final double WORTH_MOVING = 2.5;

    /** The share of a percent bound that a fixed band takes, so that it need not follow every move of the lead. */
    private static final double STEADY = 0.9;

    final Contest contest;
    final Expression expression;
    final Formula formula;
    double value = Double.NaN;

    /** How many statements it has had since its regime was last looked at. */
    int moves;

    private final Demands demands;
    private final Map<Regime.Limit, Fence> limits = new LinkedHashMap<>();
    private @Nullable Fence fence;
    private @Nullable Expression priced;
    private @Nullable Bound pricedBound;

    /** How much the arm moves with its only item, or 0 if it is no such multiple. */
    private final double weight;

    Arm(Contest contest, Expression expression, Demands demands) {
        this.contest = contest;
        this.expression = expression;
        this.demands = demands;
        formula = Formula.of(expression);
        Products products = formula.items().size() == 1 ? Products.of(formula) : null;
        weight = products == null
                ? 0
                : IntStream.range(0, products.size())
                        .filter(term -> products.slot(2 * term) != Products.ONE)
                        .mapToDouble(term -> Math.abs(products.weight(term)))
                        .sum();
    }

    void evaluate() {
        value = formula.valueAt(
                formula.items().stream().mapToDouble(demands::valueOf).toArray());
    }

    /** Has the regime looked at again, since an item has gained or lost its value. */
    void unsettle() {
        moves = formula.size() + Byte.MAX_VALUE;
    }

    /** Brings its demands up to date with its own value and with the lead. */
    void review(double lead, Bound bound, boolean alone) {
        if (formula.items().isEmpty()) {
            return;
        }
        double allowed = Pricing.FULL_LOAD * bound.at(lead);
        double gap = lead - value;
        if (!alone && (weight > 0 ? gap >= 0 : gap > allowed * (fence == null ? FAR : NEAR))) {
            dropPrice();
            stayBelow(lead + allowed, gap, weight > 0 ? allowed / weight : 0, bound.isPercent());
        } else {
            replaceFence(null);
            followRegime(bound);
        }
    }

    void end() {
        dropPrice();
        replaceFence(null);
    }

    /** The ceiling leaves half the gap for the lead to fall. Near the lead, the band that is always safe will do. */
    private void stayBelow(double highest, double gap, double safeBand, boolean boundMoves) {
        boolean sound = fence != null
                && fence.ceiling() <= highest
                && fence.band(0).least() <= safeBand
                && (weight > 0
                        ? fence.band(0).at(demands.valueOf(formula.items().get(0)))
                                <= Math.max(safeBand, (highest - value) / weight)
                        : fence.stands(demands::valueOf));
        double ceiling = weight > 0 && gap < safeBand * weight ? Double.NEGATIVE_INFINITY : highest - gap / 2;
        if (!sound
                || (moves > 0
                        && (weight > 0
                                || requireNonNull(fence).isCramped(demands::valueOf)
                                || ceiling > fence.ceiling() + gap / 4))) {
            Fence fresh = new Fence(formula, demands::valueOf, ceiling, safeBand * (boundMoves ? STEADY : 1));
            if (!sound || fresh.beats(requireNonNull(fence), WORTH_MOVING)) {
                replaceFence(fresh);
            }
        }
        moves = 0;
    }

    /** Looking costs the whole formula, so while all limits hold it waits until statements have paid for it. */
    private void followRegime(Bound bound) {
        boolean settled = priced != null
                && bound.equals(pricedBound)
                && moves <= formula.size() / Byte.SIZE
                && (moves == 0 || limits.values().stream().allMatch(limit -> limit.stands(demands::valueOf)));
        if (settled) {
            return;
        }
        moves = 0;
        Regime regime = new Regime(
                expression, demands::valueOf, bound.at(value) / formula.items().size(), limits.keySet());
        if (!regime.formula.equals(priced) || !bound.equals(pricedBound)) {
            priced = regime.formula;
            pricedBound = bound;
            demands.price(this, Formula.of(priced), bound);
        }
        keepLimits(regime.limits);
        for (Regime.Limit limit : regime.limits) {
            Fence old = limits.get(limit);
            boolean sound = old != null && old.stands(demands::valueOf);
            if (!sound || requireNonNull(old).isCramped(demands::valueOf)) {
                Fence fresh = new Fence(Formula.of(limit.formula()), demands::valueOf, limit.ceiling(), 0);
                if (!sound || fresh.beats(requireNonNull(old), WORTH_MOVING)) {
                    replace(limits.put(limit, fresh), fresh);
                }
            }
        }
    }

    private void dropPrice() {
        if (priced != null) {
            demands.price(this, null, requireNonNull(pricedBound));
            priced = null;
            keepLimits(Set.of());
        }
    }

    private void keepLimits(Set<Regime.Limit> kept) {
        limits.forEach((limit, old) -> replace(kept.contains(limit) ? null : old, null));
        limits.keySet().retainAll(kept);
    }

    private void replaceFence(@Nullable Fence fresh) {
        replace(fence, fresh);
        fence = fresh;
    }

    private void replace(@Nullable Fence old, @Nullable Fence fresh) {
        if (old != null) {
            demands.lower(old);
        }
        if (fresh != null) {
            demands.raise(fresh);
        }
    }
}
