package io.polyband.solver.joint;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.query.Bound;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query as the greatest of some {@link Arm}s. The error of a maximum is no more than that of its worst argument, so
 * each arm may use the whole bound. A minimum is the same with all signs turned, and any other formula has one arm.
 */
final class Contest {
    final Map<Expression, Arm> arms = new LinkedHashMap<>();
    private final Set<Arm> moved = new LinkedHashSet<>();
    private Bound bound = Bound.absolute(0);
    private @Nullable Arm leader;
    private double lead = Double.NaN;

    /** The arms of a formula. Numbers that scale or shift a {@code min} or {@code max} go into each of them. */
    static List<Expression> armsOf(Expression formula) {
        Expression core = formula;
        for (Expression part = formula; part != null; part = onlyVaryingPart(part)) {
            core = part;
        }
        if (!(core instanceof Expression.Call call)
                || (call.operation() != Operation.MIN && call.operation() != Operation.MAX)) {
            return List.of(formula);
        }
        double rise = valueWith(formula, 1) - valueWith(formula, 0);
        boolean greatest = (rise > 0) == (call.operation() == Operation.MAX);
        return call.children().stream()
                .map(argument -> with(formula, argument))
                .map(arm -> greatest ? arm : Expression.negation(arm))
                .toList();
    }

    /** Sets the bound. Call it whenever arms have come or gone. */
    void restart(Bound next) {
        bound = next;
        leader = null;
        moved.retainAll(new HashSet<>(arms.values()));
    }

    void move(Arm arm) {
        arm.moves++;
        moved.add(arm);
    }

    /** Reviews the arms that have moved, or all if the lead has. */
    void review() {
        moved.forEach(Arm::evaluate);
        boolean overtaken =
                leader == null || moved.contains(leader) || moved.stream().anyMatch(arm -> arm.value > lead);
        if (overtaken) {
            leader = arms.values().stream()
                    .filter(arm -> !Double.isNaN(arm.value))
                    .max(Comparator.comparingDouble(arm -> arm.value))
                    .orElse(null);
            lead = leader == null ? Double.NaN : leader.value;
        }
        for (Arm arm : overtaken ? arms.values() : moved) {
            arm.review(lead, bound, arms.size() == 1);
        }
        moved.clear();
    }

    /** The one operand that is no number, if the node only scales or shifts it. */
    private static @Nullable Expression onlyVaryingPart(Expression node) {
        List<Expression.Operand> operands = node instanceof Expression.Sum sum
                ? sum.terms()
                : node instanceof Expression.Product product ? product.factors() : List.of();
        List<Expression.Operand> varying = operands.stream()
                .filter(operand -> !operand.expression().isConstant())
                .limit(2)
                .toList();
        return varying.size() == 1
                        && !(node instanceof Expression.Product
                                && varying.get(0).inverted())
                ? varying.get(0).expression()
                : null;
    }

    private static Expression with(Expression node, Expression core) {
        return node instanceof Expression.Call
                ? core
                : node.map(child -> child.isConstant() ? child : with(child, core));
    }

    private static double valueWith(Expression formula, double core) {
        return Formula.of(with(formula, new Expression.Constant(core))).valueAt(new double[0]);
    }
}
