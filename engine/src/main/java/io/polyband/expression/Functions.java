package io.polyband.expression;

import io.polyband.expression.Expression.Aggregate;
import io.polyband.expression.Expression.Call;
import io.polyband.input.BadInputException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions that a formula can name, and what each takes. */
final class Functions {
    private static final Map<String, Operation> PLAIN = Stream.concat(
                    EnumSet.range(Operation.ABS, Operation.HYPOT).stream(), Stream.of(Operation.NOT))
            .collect(Collectors.toMap(Operation::spelling, operation -> operation));

    private static final String NAMES =
            "abs sqrt exp ln log10 sin cos tan asin acos atan atan2 hypot ncdf min max clamp if default";

    private Functions() {}

    /** The call of a function, or a {@link BadInputException} if there is none that takes these arguments. */
    static Expression call(String name, List<Expression> arguments) {
        Operation plain = PLAIN.get(name);
        if (plain != null) {
            return new Call(plain, exactly(plain.operands(), name, arguments));
        }
        return switch (name) {
            case "sqrt" -> new Call(Operation.POWER, exactly(1, name, arguments).get(0), new Expression.Constant(0.5));
            case "clamp" ->
                new Call(
                        Operation.MIN,
                        new Call(Operation.MAX, exactly(3, name, arguments).subList(0, 2)),
                        arguments.get(2));
            case "if" -> new Call(Operation.IF, exactly(3, name, arguments));
            case "default" -> new Call(Operation.DEFAULT, exactly(2, name, arguments));
            case "min" ->
                arguments.size() > 1
                        ? new Call(Operation.MIN, arguments)
                        : aggregate(Aggregate.Kind.MIN, name, arguments);
            case "max" ->
                arguments.size() > 1
                        ? new Call(Operation.MAX, arguments)
                        : aggregate(Aggregate.Kind.MAX, name, arguments);
            case "sum" -> aggregate(Aggregate.Kind.SUM, name, arguments);
            case "avg" -> aggregate(Aggregate.Kind.AVG, name, arguments);
            case "count" -> {
                exactly(0, name, arguments);
                yield new Aggregate(Aggregate.Kind.SUM, new Expression.Constant(1));
            }
            default ->
                throw new BadInputException(
                        "unknown function; the functions are " + NAMES + ", and in a family sum avg count");
        };
    }

    private static Expression aggregate(Aggregate.Kind kind, String name, List<Expression> arguments) {
        Expression term = exactly(1, name, arguments).get(0);
        if (term.contains(Aggregate.class::isInstance)) {
            throw new BadInputException("aggregates do not nest; for a roll-up, write a family with a coarser id");
        }
        return new Aggregate(kind, term);
    }

    private static List<Expression> exactly(int count, String name, List<Expression> arguments) {
        if (arguments.size() != count) {
            throw new BadInputException(
                    "%s takes %d argument%s, not %d".formatted(name, count, count == 1 ? "" : "s", arguments.size()));
        }
        return arguments;
    }
}
