package io.polyband.solver.joint;

import io.polyband.expression.Expression;
import io.polyband.expression.Expression.Call;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * A formula as it behaves near its items' present values: with the branches that are taken, and without the arguments
 * of {@code min} and {@code max} that are far from winning. That holds while each of its limits does.
 */
final class Regime {
    /** An argument is left out this many bounds from winning, and stays out down to a quarter of that. */
    private static final double FAR = 2;

    /** This formula must stay defined, and below the ceiling. */
    record Limit(Expression formula, double ceiling) {}

    final Set<Limit> limits = new LinkedHashSet<>();
    final Expression formula;

    private final ToDoubleFunction<String> values;
    private final Set<Limit> earlier;

    /**
     * Resolves a formula.
     *
     * @param bound about the error that one item may cause
     * @param earlier the limits of the regime before
     */
    Regime(Expression whole, ToDoubleFunction<String> values, double bound, Set<Limit> earlier) {
        this.values = values;
        this.earlier = earlier;
        formula = resolve(whole, bound);
    }

    static boolean isChoice(Expression node) {
        return node instanceof Call call && call.operation().chooses();
    }

    /** The allowance is the bound in the units of this node. */
    private Expression resolve(Expression node, double allowance) {
        if (!node.contains(Regime::isChoice)) {
            return node;
        }
        if (!isChoice(node)) {
            return node.map(child -> resolve(
                    child,
                    node instanceof Expression.Sum || !child.contains(Regime::isChoice)
                            ? allowance
                            : allowance / slope(node, child)));
        }
        Operation operation = ((Call) node).operation();
        List<Expression> parts = node.children();
        if (operation == Operation.DEFAULT) {
            return resolve(parts.get(Double.isNaN(valueOf(parts.get(0))) ? 1 : 0), allowance);
        }
        if (Double.isNaN(valueOf(operation == Operation.IF ? parts.get(0) : node))) {
            return node;
        }
        if (operation == Operation.IF) {
            return resolve(parts.get(hold(parts.get(0)) ? 1 : 2), allowance);
        }
        return operation.isTest()
                ? new Expression.Constant(hold(node) ? 1 : 0)
                : contenders(operation, parts, allowance);
    }

    private Expression contenders(Operation operation, List<Expression> arguments, double allowance) {
        Comparator<Expression> rising = Comparator.comparingDouble(this::valueOf);
        Expression winner =
                operation == Operation.MAX ? Collections.max(arguments, rising) : Collections.min(arguments, rising);
        List<Expression> near = new ArrayList<>();
        for (Expression argument : arguments) {
            Limit behind = operation == Operation.MAX ? below(argument, winner) : below(winner, argument);
            if (-valueOf(behind.formula()) > allowance * (earlier.contains(behind) ? FAR / 4 : FAR)) {
                limits.add(behind);
            } else {
                near.add(resolve(argument, allowance));
            }
        }
        return near.size() == 1 ? near.get(0) : new Call(operation, near);
    }

    /** Adds the limits that keep a test's verdict as it is, and returns that. */
    private boolean hold(Expression test) {
        Operation operation = ((Call) test).operation();
        List<Expression> parts = test.children();
        double verdict = valueOf(test);
        if (operation == Operation.NOT) {
            hold(parts.get(0));
        } else if (operation != Operation.AND && operation != Operation.OR) {
            boolean rises = valueOf(parts.get(0)) <= valueOf(parts.get(1));
            limits.add(below(parts.get(rises ? 0 : 1), parts.get(rises ? 1 : 0)));
        } else {
            // One part that fails decides an `and`, and the others then need only stay defined.
            boolean oneWillDo = verdict == (operation == Operation.AND ? 0 : 1);
            boolean decided = false;
            for (Expression part : parts) {
                if (!decided && valueOf(part) == verdict) {
                    hold(part);
                    decided = oneWillDo;
                } else {
                    limits.add(new Limit(part, Double.POSITIVE_INFINITY));
                }
            }
        }
        return verdict == 1;
    }

    private static Limit below(Expression lower, Expression upper) {
        return new Limit(Expression.difference(lower, upper), 0);
    }

    /** About how much a node changes with one of its children. */
    private double slope(Expression node, Expression child) {
        double at = valueOf(child);
        double step = 1e-6 * (1 + Math.abs(at));
        double slope =
                Math.abs(valueOf(node.map(each -> each.equals(child) ? new Expression.Constant(at + step) : each))
                                - valueOf(node))
                        / step;
        return Double.isFinite(slope) ? slope : 1;
    }

    private double valueOf(Expression node) {
        Formula compiled = Formula.of(node);
        return compiled.valueAt(compiled.items().stream().mapToDouble(values).toArray());
    }
}
