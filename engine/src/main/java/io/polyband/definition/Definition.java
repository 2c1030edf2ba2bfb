package io.polyband.definition;

import io.polyband.expression.Expression;
import io.polyband.expression.Parser;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import java.util.List;

/**
 * A named formula, which is used like an item.
 *
 * @param name it may have placeholders, which the expression may use
 * @param atSource whether the publisher computes it, so that to a job it is an item like any other
 */
public record Definition(String name, String expression, boolean atSource) implements Serializable {

    /** A checked definition, or a {@link BadInputException} that says what is wrong with it. */
    public static Definition of(String name, String expression, boolean atSource) {
        List<String> known = new Template(name).requireMatchable().placeholders();
        Expression body = Parser.parseFamily(expression);
        if (body.contains(Expression.Aggregate.class::isInstance)) {
            throw new BadInputException("a definition cannot hold an aggregate; only a query with 'from' has rows");
        }
        for (String used : Definitions.placeholdersIn(body)) {
            // In a definition without placeholders, braces in an item's name are text.
            if (!known.contains(used) && (!known.isEmpty() || body.contains(new Expression.Column(used)::equals))) {
                throw new BadInputException("{" + Excerpt.of(used) + "} is not a placeholder of the definition's name");
            }
        }
        return new Definition(name, expression, atSource);
    }
}
