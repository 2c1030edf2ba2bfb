package io.polyband.solver.paper;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.solver.geometric.Posynomial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A formula multiplied out into a constant and signed terms. Immutable.
 *
 * <p>Like terms merge only if their signs agree. The coordinator evaluates the formula as written, where nothing
 * cancels, and bands that relied on a cancellation would fail its check.
 */
final class Polynomial {
    /** Past this many terms a formula counts as no polynomial, so that expanding it is always quick. */
    static final int MAX_TERMS = 20_000;

    /** The most terms and factors that an expansion may write on its way, in all its parts together. */
    private static final long MAX_EFFORT = 10_000_000;

    /** What is left of that. */
    private static final class Effort {
        private long left;

        Effort(long most) {
            left = most;
        }

        private boolean spend(long work) {
            left -= work;
            return left >= 0;
        }
    }

    /** A product of items, each named as often as its power and in sorted order, with the sign of its coefficient. */
    record Term(List<String> factors, boolean negative) {}

    private final Map<Term, Double> magnitudes = new LinkedHashMap<>();
    private double constant;

    private Polynomial(double constant) {
        this.constant = constant;
    }

    /**
     * Expands a formula. Empty if it divides by an item or takes a root, a negative power or another function of one,
     * or if it passes {@link #MAX_TERMS} terms, degree {@link Posynomial#MAX_DEGREE}, the range of a double or
     * {@link #MAX_EFFORT}.
     */
    static Optional<Polynomial> of(Expression expression) {
        return of(expression, MAX_EFFORT);
    }

    /** The same, writing no more than this many terms and factors. */
    static Optional<Polynomial> of(Expression expression, long effort) {
        return of(expression, new Effort(Math.min(effort, MAX_EFFORT)));
    }

    private static Optional<Polynomial> of(Expression expression, Effort effort) {
        Optional<Polynomial> expanded;
        if (expression instanceof Expression.Constant number) {
            expanded = Optional.of(new Polynomial(number.value()));
        } else if (expression instanceof Expression.Item item) {
            Polynomial single = new Polynomial(0);
            single.add(List.of(item.name()), 1);
            expanded = Optional.of(single);
        } else if (expression instanceof Expression.Sum sum) {
            expanded = sum(sum.terms(), effort);
        } else if (expression instanceof Expression.Product product) {
            expanded = product(product.factors(), effort);
        } else if (expression instanceof Expression.Call call && call.operation() == Operation.POWER) {
            expanded = of(call.children().get(1), effort)
                    .filter(Polynomial::isConstant)
                    .flatMap(exponent ->
                            of(call.children().get(0), effort).flatMap(base -> base.power(exponent.constant, effort)));
        } else {
            expanded = Optional.of(expression)
                    .filter(Expression::isConstant)
                    .map(constant -> new Polynomial(Formula.of(constant).valueAt(new double[0])));
        }
        return expanded.filter(Polynomial::isFinite);
    }

    /** Each term with the magnitude of its coefficient. The constant is left out, since it never drifts. */
    Map<Term, Double> terms() {
        return Collections.unmodifiableMap(magnitudes);
    }

    private static Optional<Polynomial> sum(List<Expression.Operand> operands, Effort effort) {
        Polynomial sum = new Polynomial(0);
        for (Expression.Operand operand : operands) {
            Optional<Polynomial> term = of(operand.expression(), effort);
            if (term.isEmpty() || !effort.spend(term.get().size() + term.get().factors())) {
                return Optional.empty();
            }
            sum.addProduct(term.get(), List.of(), operand.inverted() ? -1 : 1);
            if (sum.magnitudes.size() > MAX_TERMS) {
                return Optional.empty();
            }
        }
        return Optional.of(sum);
    }

    private static Optional<Polynomial> product(List<Expression.Operand> operands, Effort effort) {
        Optional<Polynomial> product = Optional.of(new Polynomial(1));
        for (Expression.Operand operand : operands) {
            product = product.flatMap(soFar -> of(operand.expression(), effort)
                    .flatMap(factor -> operand.inverted() ? factor.power(-1, effort) : Optional.of(factor))
                    .flatMap(factor -> soFar.times(factor, effort)));
        }
        return product;
    }

    private Optional<Polynomial> power(double exponent, Effort effort) {
        if (isConstant()) {
            return Optional.of(new Polynomial(Math.pow(constant, exponent)));
        }
        if (exponent < 0 || exponent > Posynomial.MAX_DEGREE || exponent != Math.rint(exponent)) {
            return Optional.empty();
        }
        Optional<Polynomial> power = Optional.of(new Polynomial(1));
        for (int done = 0; done < exponent; done++) {
            power = power.flatMap(soFar -> times(soFar, effort));
        }
        return power;
    }

    private Optional<Polynomial> times(Polynomial other, Effort effort) {
        if ((long) size() * other.size() > MAX_TERMS
                || !effort.spend(size() * (other.size() + other.factors()) + other.size() * factors())
                || degree() + other.degree() > Posynomial.MAX_DEGREE) {
            return Optional.empty();
        }
        Polynomial product = new Polynomial(0);
        product.addProduct(other, List.of(), constant);
        magnitudes.forEach((term, magnitude) ->
                product.addProduct(other, term.factors(), term.negative() ? -magnitude : magnitude));
        return Optional.of(product);
    }

    private void addProduct(Polynomial other, List<String> factors, double coefficient) {
        add(factors, coefficient * other.constant);
        other.magnitudes.forEach((term, magnitude) -> {
            List<String> all = new ArrayList<>(factors);
            all.addAll(term.factors());
            Collections.sort(all);
            add(all, coefficient * (term.negative() ? -magnitude : magnitude));
        });
    }

    private void add(List<String> factors, double coefficient) {
        if (factors.isEmpty()) {
            constant += coefficient;
        } else if (coefficient != 0) {
            magnitudes.merge(new Term(factors, coefficient < 0), Math.abs(coefficient), Double::sum);
        }
    }

    private int size() {
        return magnitudes.size() + (constant == 0 ? 0 : 1);
    }

    /** The factors of all terms together. */
    long factors() {
        long factors = 0;
        for (Term term : magnitudes.keySet()) {
            factors += term.factors().size();
        }
        return factors;
    }

    private int degree() {
        return magnitudes.keySet().stream()
                .mapToInt(term -> term.factors().size())
                .max()
                .orElse(0);
    }

    private boolean isConstant() {
        return magnitudes.isEmpty();
    }

    private boolean isFinite() {
        return Double.isFinite(constant) && magnitudes.values().stream().allMatch(Double::isFinite);
    }
}
