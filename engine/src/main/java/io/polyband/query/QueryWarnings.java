package io.polyband.query;

import io.polyband.expression.Expression;
import io.polyband.expression.Operation;
import io.polyband.input.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what is valid in a query but probably not meant. */
public final class QueryWarnings {
    private static final int MOST_WARNINGS = 5;
    private static final Pattern QUOTED = Pattern.compile("`[^`]*+`");
    private static final Pattern HYPHENATED =
            Pattern.compile("(?<![\\w.])[A-Z][A-Z0-9]++(?:-[A-Z][A-Z0-9]*+(?:\\.\\w++)?)++(\\w)?");

    private QueryWarnings() {}

    /** The first few warnings about these queries, and how many more there are. */
    public static List<String> in(List<Query> queries) {
        List<String> warnings = new ArrayList<>();
        for (Query query : queries) {
            hyphenatedName(query.expression())
                    .map(Excerpt::of)
                    .ifPresent(name -> warnings.add(
                            "query '%s' reads %s as a subtraction; if it is one item, write `%s`, else put spaces around the minus"
                                    .formatted(query.id(), name, name)));
            if (query.bound().floor() == 0 && sign(query.tree()) == 0) {
                warnings.add(
                        "query '%s' can come near zero, where a bound of %s allows no error and saves no ticks; give it a floor"
                                .formatted(query.id(), query.bound().text()));
            }
        }
        if (warnings.size() <= MOST_WARNINGS) {
            return warnings;
        }
        List<String> first = new ArrayList<>(warnings.subList(0, MOST_WARNINGS));
        first.add("and " + (warnings.size() - MOST_WARNINGS) + " more of this kind");
        return first;
    }

    private static Optional<String> hyphenatedName(String expression) {
        if (expression.contains("-")) {
            Matcher name = HYPHENATED.matcher(QUOTED.matcher(expression).replaceAll(" "));
            // A name that runs on is matched and passed over. Failing on it would try each of its tails in turn.
            while (name.find()) {
                if (name.group(1) == null) {
                    return Optional.of(name.group());
                }
            }
        }
        return Optional.empty();
    }

    /** The sign that the expression has for all positive items, or 0 if they can make it zero. */
    private static int sign(Expression expression) {
        if (expression instanceof Expression.Sum sum) {
            int[] signs = sum.terms().stream()
                    .mapToInt(term -> term.inverted() ? -sign(term.expression()) : sign(term.expression()))
                    .filter(sign -> sign != 0)
                    .distinct()
                    .toArray();
            return signs.length == 1 ? signs[0] : 0;
        }
        if (expression instanceof Expression.Product product) {
            return product.factors().stream()
                    .mapToInt(factor -> {
                        int sign = sign(factor.expression());
                        return factor.inverted() && sign == 0 ? 1 : sign;
                    })
                    .reduce(1, (left, right) -> left * right);
        }
        if (expression instanceof Expression.Aggregate aggregate) {
            return sign(aggregate.term());
        }
        return expression instanceof Expression.Call call ? sign(call) : 1;
    }

    /** Of other functions it is not known that they reach zero, and a warning would more often be wrong than right. */
    private static int sign(Expression.Call call) {
        List<Expression> arguments = call.children();
        if (call.operation() == Operation.POWER && arguments.get(1) instanceof Expression.Constant exponent) {
            return exponent.value() % 2 == 0 ? Math.abs(sign(arguments.get(0))) : sign(arguments.get(0));
        }
        if (call.operation() == Operation.MAX && arguments.contains(new Expression.Constant(0))) {
            return arguments.stream().anyMatch(argument -> !argument.isConstant() && sign(argument) > 0) ? 1 : 0;
        }
        return call.operation() == Operation.ABS ? Math.abs(sign(arguments.get(0))) : 1;
    }
}
