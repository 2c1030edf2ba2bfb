package io.polyband.view.where;

import io.polyband.expression.Formula;
import io.polyband.view.field.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node of a parsed condition. */
sealed interface Condition {

    /** The verdict, given a value for each name that has one. */
    Verdict test(Function<String, @Nullable Value> values);

    /** A chain of {@code and} (which a NO decides) or of {@code or} (which a YES decides). */
    record Chain(List<Condition> parts, Verdict decisive) implements Condition {
        @Override
        public Verdict test(Function<String, @Nullable Value> values) {
            Verdict result = decisive.not();
            for (Condition part : parts) {
                Verdict verdict = part.test(values);
                if (verdict == decisive) {
                    return decisive;
                }
                if (verdict == Verdict.UNKNOWN) {
                    result = Verdict.UNKNOWN;
                }
            }
            return result;
        }
    }

    record Not(Condition negated) implements Condition {
        @Override
        public Verdict test(Function<String, @Nullable Value> values) {
            return negated.test(values).not();
        }
    }

    record Comparison(Operand left, Relation relation, Operand right) implements Condition {
        private static final int SECANT_STEPS = 8;

        /** The field's value at which the verdict turns. Within arithmetic it is sought near the present value. */
        @Nullable
        Value threshold(String field, Function<String, @Nullable Value> values) {
            if (!left.names().contains(field) && right instanceof Name) {
                return left.resolve(values);
            }
            if (!right.names().contains(field) && left instanceof Name) {
                return right.resolve(values);
            }
            Value present = values.apply(field);
            double before = present == null ? 0 : present.number();
            double guess = before + 1 + Math.abs(before) / 100;
            for (int step = 0; step < SECANT_STEPS && gap(field, guess, values) != gap(field, before, values); step++) {
                double slope = (gap(field, guess, values) - gap(field, before, values)) / (guess - before);
                before = guess;
                guess -= gap(field, guess, values) / slope;
            }
            return Double.isFinite(guess) ? Value.of(guess) : null;
        }

        private double gap(String field, double number, Function<String, @Nullable Value> values) {
            Function<String, @Nullable Value> changed =
                    name -> name.equals(field) ? Value.of(number) : values.apply(name);
            Value a = left.resolve(changed);
            Value b = right.resolve(changed);
            return a == null || b == null ? Double.NaN : a.number() - b.number();
        }

        @Override
        public Verdict test(Function<String, @Nullable Value> values) {
            Value a = left.resolve(values);
            Value b = right.resolve(values);
            if (a == null || b == null) {
                return Verdict.UNKNOWN;
            }
            if (a instanceof Value.Numeric x && b instanceof Value.Numeric y) {
                return relation.of(x.exact().compareTo(y.exact()));
            }
            if (a instanceof Value.Flag x && b instanceof Value.Flag y) {
                return relation.of(Boolean.compare(x.set(), y.set()));
            }
            double difference = a.number() - b.number();
            boolean quoted = left.isQuoted() || right.isQuoted();
            if (a instanceof Value.Text x && b instanceof Value.Text y && (quoted || Double.isNaN(difference))) {
                return relation.of(x.text().compareTo(y.text()));
            }
            return Double.isNaN(difference) ? Verdict.UNKNOWN : relation.of((int) Math.signum(difference));
        }
    }

    /** One side of a comparison. */
    sealed interface Operand {
        @Nullable
        Value resolve(Function<String, @Nullable Value> values);

        default List<String> names() {
            return this instanceof Name name
                    ? List.of(name.name())
                    : this instanceof Computed computed ? computed.formula().items() : List.of();
        }

        default boolean isQuoted() {
            return this instanceof Literal literal && literal.value() instanceof Value.Text;
        }
    }

    record Name(String name) implements Operand {
        @Override
        public @Nullable Value resolve(Function<String, @Nullable Value> values) {
            return values.apply(name);
        }
    }

    record Literal(Value value) implements Operand {
        @Override
        public Value resolve(Function<String, @Nullable Value> values) {
            return value;
        }
    }

    /** Arithmetic on fields, in doubles. It has no value where the formula has none. */
    record Computed(Formula formula) implements Operand {
        @Override
        public @Nullable Value resolve(Function<String, @Nullable Value> values) {
            double[] numbers = new double[formula.items().size()];
            for (int slot = 0; slot < numbers.length; slot++) {
                Value value = values.apply(formula.items().get(slot));
                numbers[slot] = value == null ? Double.NaN : value.number();
            }
            double result = formula.valueAt(numbers);
            return Double.isNaN(result) ? null : new Value.Numeric(BigDecimal.valueOf(result));
        }
    }

    /** A comparison operator, as the orders for which it holds. */
    record Relation(boolean less, boolean equal) {
        Verdict of(int order) {
            return Verdict.of(order == 0 ? equal : order < 0 && less);
        }
    }
}
