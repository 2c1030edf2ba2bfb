package io.polyband.expression;

import io.polyband.expression.Expression.Operand;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A formula as the steps of a stack machine, which is how sources learn it: a source in any language can evaluate it
 * without a parser. Immutable.
 */
public final class Postfix {
    private static final Map<String, Operation> BY_WORD = EnumSet.complementOf(
                    EnumSet.of(Operation.ITEM, Operation.CONSTANT, Operation.FIXED_POWER, Operation.BRANCHES))
            .stream()
            .collect(Collectors.toMap(operation -> new Apply(operation).word(), operation -> operation));

    /** One step. Each leaves one number on the stack. */
    public sealed interface Step {
        /** The step that a word stands for, or a {@link BadInputException}. Numbers are no words. */
        static Step of(String word) {
            if (word.startsWith("$") || word.startsWith("#")) {
                return word.startsWith("$") ? new Read(word.substring(1)) : new Placeholder(word.substring(1));
            }
            Operation operation = BY_WORD.get(word);
            if (operation == null) {
                throw new BadInputException("'" + Excerpt.of(word) + "' is no step of a formula");
            }
            return new Apply(operation);
        }

        /** As it is written. */
        String word();
    }

    /** Pushes a number. */
    public record Push(double number) implements Step {
        @Override
        public String word() {
            return Double.toString(number);
        }
    }

    /** Pushes an item's value. */
    public record Read(String item) implements Step {
        @Override
        public String word() {
            return "$" + item;
        }
    }

    /** Stands for the number that fills a placeholder, and has no value until then. */
    public record Placeholder(String name) implements Step {
        @Override
        public String word() {
            return "#" + name;
        }
    }

    /** Takes its operands off the stack, the last one on top. */
    public record Apply(Operation operation) implements Step {
        @Override
        public String word() {
            return operation == Operation.NEGATE ? "neg" : operation.spelling();
        }

        int operands() {
            return operation == Operation.IF ? 3 : operation.operands();
        }
    }

    private final List<Step> steps;

    /** Throws a {@link BadInputException} unless the steps leave exactly one number. */
    public Postfix(List<Step> steps) {
        int depth = 0;
        for (Step step : steps) {
            depth += step instanceof Apply apply ? 1 - apply.operands() : 1;
            if (depth < 1) {
                throw new BadInputException("the step '" + step.word() + "' lacks an operand");
            }
        }
        if (depth != 1) {
            throw new BadInputException("a formula must leave one number, not " + depth);
        }
        this.steps = List.copyOf(steps);
    }

    /** Of a formula without aggregates. */
    public static Postfix of(Expression formula) {
        List<Step> steps = new ArrayList<>();
        append(formula, steps);
        return new Postfix(steps);
    }

    public List<Step> steps() {
        return steps;
    }

    /** The distinct items that it reads. */
    public List<String> items() {
        return steps.stream()
                .flatMap(step -> step instanceof Read read ? Stream.of(read.item()) : Stream.empty())
                .distinct()
                .toList();
    }

    /** The value, or NaN where it is undefined. An item without a value must be given as NaN. */
    public double valueAt(ToDoubleFunction<String> values) {
        double[] stack = new double[steps.size()];
        int top = -1;
        for (Step step : steps) {
            if (step instanceof Apply apply) {
                int last = top;
                top -= apply.operands() - 1;
                boolean takesFirstBranch = apply.operation() == Operation.IF && stack[top] == 1;
                stack[top] = apply.operation().value(stack[top], stack[takesFirstBranch ? top + 1 : last]);
            } else if (step instanceof Read read) {
                stack[++top] = values.applyAsDouble(read.item());
            } else {
                stack[++top] = step instanceof Push push ? push.number() : Double.NaN;
            }
        }
        return stack[0];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Postfix postfix && steps.equals(postfix.steps);
    }

    @Override
    public int hashCode() {
        return steps.hashCode();
    }

    @Override
    public String toString() {
        return steps.stream().map(Step::word).collect(Collectors.joining(" "));
    }

    private static void append(Expression node, List<Step> steps) {
        if (node instanceof Expression.Constant constant) {
            steps.add(new Push(constant.value()));
        } else if (node instanceof Expression.Item item) {
            steps.add(new Read(item.name()));
        } else if (node instanceof Expression.Column column) {
            steps.add(new Placeholder(column.name()));
        } else if (node instanceof Expression.Sum sum) {
            chain(sum.terms(), Operation.ADD, Operation.SUBTRACT, steps);
        } else if (node instanceof Expression.Product product) {
            chain(product.factors(), Operation.MULTIPLY, Operation.DIVIDE, steps);
        } else if (node instanceof Expression.Call call) {
            Apply apply = new Apply(call.operation());
            for (int index = 0; index < call.children().size(); index++) {
                append(call.children().get(index), steps);
                if (index >= apply.operands() - 1) {
                    steps.add(apply);
                }
            }
        } else {
            throw new BadInputException("a source cannot compute " + Excerpt.of(node.text()));
        }
    }

    private static void chain(List<Operand> operands, Operation plain, Operation inverse, List<Step> steps) {
        boolean startsInverted = operands.get(0).inverted();
        if (startsInverted && inverse == Operation.DIVIDE) {
            steps.add(new Push(1));
        }
        append(operands.get(0).expression(), steps);
        if (startsInverted) {
            steps.add(new Apply(inverse == Operation.DIVIDE ? inverse : Operation.NEGATE));
        }
        for (Operand operand : operands.subList(1, operands.size())) {
            append(operand.expression(), steps);
            steps.add(new Apply(operand.inverted() ? inverse : plain));
        }
    }
}
