package io.polyband.query;

import io.polyband.definition.Definitions;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.expression.Parser;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A formula and the error that it may have. Make one from a user's input with {@link #of}, which checks it.
 *
 * @param revision any text, repeated in each result
 * @param opened the expression with its definitions written out, if it uses any and is no family
 * @param from what makes it a family, which stands for many queries
 * @param effectiveAt the time before which a live query waits, or {@link #AT_ONCE}
 */
public record Query(
        String id,
        String expression,
        Bound bound,
        @Nullable String revision,
        List<Alert> alerts,
        @Nullable String opened,
        @Nullable From from,
        @Nullable Periods summaries,
        long effectiveAt)
        implements Serializable {

    public static final long AT_ONCE = Long.MIN_VALUE;

    /** The most characters in an id, a revision or an alert's name, all of which every result repeats. */
    public static final int MAX_NAME_LENGTH = 1_000;

    /** The most characters in an item's name. No tick can carry a longer one. */
    public static final int MAX_ITEM_LENGTH = 1_000;

    /** The most alerts on one query. */
    public static final int MAX_ALERTS = 100;

    /** A plain query, unchecked. */
    public Query(String id, String expression, Bound bound, @Nullable String revision, List<Alert> alerts) {
        this(id, expression, bound, revision, alerts, null, null, null, AT_ONCE);
    }

    /** A checked query without a revision or alerts. */
    public static Query of(String id, String expression, Bound bound) {
        return of(id, expression, bound, null, List.of());
    }

    /** A checked query, or a {@link BadInputException} that says what is wrong with it. */
    public static Query of(String id, String expression, Bound bound, @Nullable String revision, List<Alert> alerts) {
        return new Query(id, expression, bound, revision, List.copyOf(alerts)).checked(null, Definitions.NONE);
    }

    /** This query with its definitions, as a family if it has rows. A family's own rules are checked elsewhere. */
    public Query checked(@Nullable From rows, Definitions definitions) {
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
        if (rows != null) {
            List<Expression> formulas = new ArrayList<>(List.of(Parser.parseFamily(expression)));
            alerts.stream()
                    .flatMap(alert -> Stream.ofNullable(alert.formula()))
                    .map(Parser::parseFamily)
                    .forEach(formulas::add);
            From complete = rows.with(definitions.reachableFrom(new Expression.Call(Operation.MAX, formulas)));
            return new Query(id, expression, bound, revision, alerts, null, complete, summaries, effectiveAt);
        }
        Expression written = Parser.parse(expression);
        Expression whole = definitions.open(written, Map.of());
        requireUsable(Formula.of(whole));
        return new Query(
                id,
                expression,
                bound,
                revision,
                alerts,
                whole.equals(written) ? null : whole.text(),
                null,
                summaries,
                effectiveAt);
    }

    public boolean isFamily() {
        return from != null;
    }

    /** The text of the formula that is evaluated. */
    public String formula() {
        return opened == null ? expression : opened;
    }

    /** Parses the expression anew; callers keep the result. */
    public Expression tree() {
        return Parser.parsePrinted(formula());
    }

    /** Compiles the expression of a query that is no family anew; callers keep the result. */
    public Formula compile() {
        return Formula.of(tree());
    }

    public Query withBound(Bound other) {
        return new Query(id, expression, other, revision, alerts, opened, from, summaries, effectiveAt);
    }

    public Query withAlerts(List<Alert> others) {
        return new Query(id, expression, bound, revision, others, opened, from, summaries, effectiveAt);
    }

    public Query withSummaries(@Nullable Periods periods) {
        return new Query(id, expression, bound, revision, alerts, opened, from, periods, effectiveAt);
    }

    public Query withEffectiveAt(long ts) {
        return new Query(id, expression, bound, revision, alerts, opened, from, summaries, ts);
    }

    /** One instance of this family as a plain query, with its rows written out or still as the family has them. */
    public Query instance(String name, @Nullable String formula, List<Alert> own) {
        return new Query(name, expression, bound, revision, own, formula, null, summaries, AT_ONCE);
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
