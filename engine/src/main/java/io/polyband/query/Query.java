package io.polyband.query;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Parser;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A formula and the error that it may have. Make one from a user's input with {@link #of}, which checks it.
 *
 * @param revision any text, repeated in each result
 */
public record Query(
        String id, String expression, Bound bound, @Nullable String revision, List<Alert> alerts)
        implements Serializable {

    /** The most characters in an id, a revision or an alert's name, all of which every result repeats. */
    public static final int MAX_NAME_LENGTH = 1_000;

    /** The most characters in an item's name. No tick can carry a longer one. */
    public static final int MAX_ITEM_LENGTH = 1_000;

    /** The most alerts on one query. */
    public static final int MAX_ALERTS = 100;

    /** A checked query without a revision or alerts. */
    public static Query of(String id, String expression, Bound bound) {
        return of(id, expression, bound, null, List.of());
    }

    /** A checked query, or a {@link BadInputException} that says what is wrong with it. */
    public static Query of(String id, String expression, Bound bound, @Nullable String revision, List<Alert> alerts) {
        if (id.isBlank()) {
            throw new BadInputException("a query needs an id");
        }
        requireShort("id", id);
        requireShort("revision", revision == null ? "" : revision);
        if (alerts.size() > MAX_ALERTS) {
            throw new BadInputException("a query has at most " + MAX_ALERTS + " alerts");
        }
        Set<String> names = new HashSet<>();
        for (Alert alert : alerts) {
            requireShort("alert's name", alert.name());
            if (!names.add(alert.name())) {
                throw new BadInputException("two alerts are named '" + Excerpt.of(alert.name()) + "'");
            }
        }
        requireUsable(Formula.parse(expression));
        return new Query(id, expression, bound, revision, List.copyOf(alerts));
    }

    /** Parses the expression anew; callers keep the result. */
    public Expression tree() {
        return Parser.parsePrinted(expression);
    }

    /** Compiles the expression anew; callers keep the result. */
    public Formula compile() {
        return Formula.of(tree());
    }

    public Query withBound(Bound other) {
        return new Query(id, expression, other, revision, alerts);
    }

    private static void requireUsable(Formula formula) {
        for (String item : formula.items()) {
            if (item.length() > MAX_ITEM_LENGTH) {
                throw new BadInputException("the name of the item '" + Excerpt.of(item) + "' is longer than "
                        + MAX_ITEM_LENGTH + " characters, so no tick can carry it");
            }
        }
        if (formula.items().isEmpty() && !new Enclosure(formula).isDefined()) {
            throw new BadInputException("the expression is a constant that is undefined or too large");
        }
    }

    private static void requireShort(String what, String text) {
        if (text.length() > MAX_NAME_LENGTH) {
            throw new BadInputException("the " + what + " is longer than " + MAX_NAME_LENGTH + " characters");
        }
    }
}
