package io.polyband.family;

import static java.util.Objects.requireNonNull;

import io.polyband.definition.Definitions;
import io.polyband.definition.Template;
import io.polyband.expression.Expression;
import io.polyband.expression.Expression.Aggregate;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.expression.Parser;
import io.polyband.input.BadInputException;
import io.polyband.input.Decimal;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Digest;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query with {@code from}, taken apart: the columns that its rows need, the instance of a row, and the formulas of
 * both. The aggregates stand in the outer formula as items with names that no tick can have. Immutable.
 */
public final class Family {
    private static final String AGGREGATE = "#".repeat(Query.MAX_ITEM_LENGTH + 1);

    private final Query query;
    private final From from;
    private final Definitions definitions;
    private final Template id;
    private final Expression whole;

    /** The formula with each aggregate's number in place of its term. */
    private final Expression hollow;

    private final List<Aggregate> aggregates;
    private final List<String> standIns;
    private final Set<String> outerColumns;
    private final Map<Alert, Expression> thresholds = new LinkedHashMap<>();
    private final List<String> keys;
    private final List<String> columns;
    private final List<String> shared;
    private final Set<String> inNames = new HashSet<>();
    private final String digest;

    public Family(Query query) {
        this.query = query;
        from = requireNonNull(query.from());
        definitions = new Definitions(from.definitions());
        digest = Digest.of(query);
        id = new Template(query.id());
        keys = id.placeholders();
        whole = query.tree();
        aggregates = List.copyOf(whole.all(Aggregate.class));
        standIns = IntStream.range(0, aggregates.size())
                .mapToObj(number -> (AGGREGATE + number).intern())
                .toList();
        hollow = replace(
                whole,
                aggregate -> new Aggregate(aggregate.kind(), new Expression.Constant(aggregates.indexOf(aggregate))));
        outerColumns = Definitions.placeholdersIn(hollow);
        Set<String> outside = new LinkedHashSet<>(outerColumns);
        for (Alert alert : query.alerts()) {
            if (alert.formula() != null) {
                thresholds.put(alert, Parser.parseFamily(alert.formula()));
            }
        }
        thresholds.values().forEach(threshold -> outside.addAll(Definitions.placeholdersIn(threshold)));
        outside.removeAll(keys);
        shared = List.copyOf(outside);
        columns = Stream.of(keys, from.key(), shared, Definitions.placeholdersIn(whole))
                .flatMap(Collection::stream)
                .distinct()
                .toList();
        whole.all(Expression.Item.class).forEach(item -> inNames.addAll(new Template(item.name()).placeholders()));
    }

    /** A family whose rules have been checked, or a {@link BadInputException} that says what is wrong with it. */
    public static Family checked(Query query) {
        Family family = new Family(query);
        Formula.check(family.definitions.outline(family.whole));
        family.thresholds.forEach((alert, threshold) -> {
            if (family.definitions
                    .outline(threshold)
                    .contains(node -> node instanceof Expression.Item || node instanceof Aggregate)) {
                throw new BadInputException("the threshold of the alert '" + Excerpt.of(alert.name())
                        + "' may have numbers and columns, but no item or aggregate");
            }
        });
        if (family.from.isTicks()) {
            new TickPatterns(family).check();
        }
        return family;
    }

    public Query query() {
        return query;
    }

    public From from() {
        return from;
    }

    public String digest() {
        return digest;
    }

    /** The columns of a row's cells. Those of the id come first. */
    public List<String> columns() {
        return columns;
    }

    /** The placeholders of the id. With none, the family has one instance at all times. */
    public List<String> keys() {
        return keys;
    }

    /** The other columns that are used outside aggregates, and so must be the same in all rows of an instance. */
    public List<String> shared() {
        return shared;
    }

    /** The columns whose cells must be numbers. */
    public List<String> numbers() {
        return Stream.concat(Stream.of(whole), thresholds.values().stream())
                .flatMap(formula -> formula.all(Expression.Column.class).stream())
                .map(Expression.Column::name)
                .distinct()
                .toList();
    }

    public List<Aggregate> aggregates() {
        return aggregates;
    }

    public boolean isOneSum() {
        return whole instanceof Aggregate aggregate && aggregate.kind() == Aggregate.Kind.SUM;
    }

    /** Whether a result can be wrong, and not merely missing, if some row or item has gone unnoticed. */
    public boolean needsAllRows() {
        return !from.isTicks()
                || !aggregates.isEmpty()
                || outline()
                        .contains(
                                node -> node instanceof Expression.Call call && call.operation() == Operation.DEFAULT);
    }

    /** The id of a row's instance. The cells of the keys are enough. */
    public String idOf(List<String> cells) {
        return id.fill(key -> cells.get(keys.indexOf(key)));
    }

    /** A cell in the form in which it is compared with other rows': 100 and 100.0 are one number, but two names. */
    public String comparable(List<String> cells, String column) {
        String cell = cells.get(columns.indexOf(column));
        double number = inNames.contains(column) ? Double.NaN : Decimal.parse(cell);
        return Double.isFinite(number) ? Double.toString(number + 0.0) : cell;
    }

    /** Why a row cannot be used, or null if it can. */
    public @Nullable String faultOf(List<String> cells) {
        try {
            Expression filled = definitions.open(whole, named(cells));
            if (idOf(cells).length() > Query.MAX_NAME_LENGTH) {
                return "the instance's id is longer than " + Query.MAX_NAME_LENGTH + " characters";
            }
            if (!from.definitions().isEmpty()
                    && filled.contains(node -> node instanceof Expression.Call call
                            && call.operation().chooses())) {
                // Only the compiler knows whether a name that stands for a test is one.
                Formula.check(filled);
            }
            thresholds.values().forEach(threshold -> definitions.open(threshold, named(cells)));
            return null;
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    /** The items that a usable row makes its instance read. */
    public List<String> itemsOf(List<String> cells) {
        return definitions.open(whole, named(cells)).all(Expression.Item.class).stream()
                .map(Expression.Item::name)
                .toList();
    }

    /** The items that an instance reads whatever its rows, or that any row may read without showing it in a name. */
    public List<String> fixedItems() {
        return (from.isTicks()
                        ? new TickPatterns(this).all()
                        : outline().all(Expression.Item.class).stream().map(item -> new Template(item.name())))
                .filter(Template::isFixed)
                .map(Template::text)
                .toList();
    }

    /** One aggregate's term in a usable row. */
    public Expression term(int aggregate, List<String> cells) {
        return definitions.open(aggregates.get(aggregate).term(), named(cells));
    }

    /** The columns that the outer formula needs. */
    public Set<String> outerColumns() {
        return outerColumns;
    }

    /** The outer formula of an instance that has these cells. */
    public Expression outer(Map<String, String> cells) {
        return replace(
                definitions.open(hollow, cells),
                numbered -> new Expression.Item(standIns.get((int) ((Expression.Constant) numbered.term()).value())));
    }

    /** Which aggregate an item of the outer formula stands for, or -1 if it is a real one. */
    public int aggregateOf(String item) {
        return item.length() > Query.MAX_ITEM_LENGTH ? standIns.indexOf(item) : -1;
    }

    /** The alerts of an instance that has these cells. A threshold that needs another column is NaN. */
    public List<Alert> alerts(Map<String, String> cells) {
        if (thresholds.isEmpty()) {
            return query.alerts();
        }
        return query.alerts().stream()
                .map(alert -> {
                    Expression threshold = thresholds.get(alert);
                    if (threshold == null) {
                        return alert;
                    }
                    boolean known = cells.keySet().containsAll(Definitions.placeholdersIn(threshold));
                    Formula formula = known ? Formula.of(definitions.open(threshold, cells)) : null;
                    return alert.at(
                            formula == null || !formula.items().isEmpty()
                                    ? Double.NaN
                                    : formula.valueAt(new double[0]));
                })
                .toList();
    }

    Definitions definitions() {
        return definitions;
    }

    Expression outline() {
        return definitions.outline(whole);
    }

    private Map<String, String> named(List<String> cells) {
        Map<String, String> named = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            named.put(columns.get(index), cells.get(index));
        }
        return named;
    }

    private static Expression replace(Expression node, Function<Aggregate, Expression> by) {
        return node instanceof Aggregate aggregate ? by.apply(aggregate) : node.map(child -> replace(child, by));
    }
}
