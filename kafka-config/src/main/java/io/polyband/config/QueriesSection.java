package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.definition.Definitions;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Parser;
import io.polyband.family.Family;
import io.polyband.input.BadInputException;
import io.polyband.input.Decimal;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Periods;
import io.polyband.query.Query;
import io.polyband.time.Durations;
import io.polyband.time.Zones;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads queries, for the file and for the queries topic alike. */
final class QueriesSection {
    static final String[] KEYS = {
        "id",
        "expression",
        "bound",
        "floor",
        "revision",
        "alerts",
        "from",
        "missing",
        "forget-after",
        "max-instances",
        "max-rows",
        "summaries"
    };
    static final String[] ALERT_KEYS = {"name", "below", "above", "when-stale", "for"};

    private static final List<String> OF_FAMILIES = List.of("missing", "forget-after", "max-instances", "max-rows");

    /** The most numbers, items and operators in a file's formulas. Memory goes by these, and not by characters. */
    private static final int MAX_TOTAL_SIZE = 4_500_000;

    private static final int MAX_ITEMS = 400_000;

    /** What becomes of an aggregate while an item of one row has no value. */
    enum Missing {
        UNKNOWN,
        SKIP
    }

    /** What an alert says while its query is stale. */
    enum WhenStale {
        UNCERTAIN,
        LAST
    }

    private QueriesSection() {}

    /** The columns that families need are added to {@code uses}, by table. */
    static List<Query> read(Mapping root, Vocabulary vocabulary, Map<String, List<TableSettings.Use>> uses) {
        Map<String, YamlValue> firstUses = new HashMap<>();
        List<Query> queries = new ArrayList<>();
        Set<String> items = new HashSet<>();
        long size = 0;
        for (YamlValue element : root.list("queries")) {
            Mapping query = element.mapping(KEYS);
            YamlValue id = query.require("id");
            YamlValue first = firstUses.putIfAbsent(id.text(), id);
            if (first != null) {
                throw id.error("the id '" + Excerpt.of(id.text()) + "' is given twice, first at " + first.place());
            }
            Query read = query(id.text(), query, vocabulary);
            queries.add(read);
            if (read.isFamily()) {
                Family family = new Family(read);
                String place = id.place() + ": query '" + Excerpt.of(read.id()) + "'";
                family.columns()
                        .forEach(column -> uses.computeIfAbsent(family.from().source(), table -> new ArrayList<>())
                                .add(new TableSettings.Use(
                                        column, family.numbers().contains(column), place)));
                continue;
            }
            Formula formula = read.compile();
            size += formula.size();
            items.addAll(formula.items());
            requireAtMost(MAX_TOTAL_SIZE, size, "numbers, items and operators", query);
            requireAtMost(MAX_ITEMS, items.size(), "different items", query);
        }
        return queries;
    }

    private static void requireAtMost(int limit, long count, String what, Mapping query) {
        if (count > limit) {
            throw query.error(
                    String.format(Locale.ROOT, "the formulas of a file may have at most %,d %s", limit, what));
        }
    }

    static Query query(String id, Mapping query, Vocabulary vocabulary) {
        String expression = query.require("expression").text();
        YamlValue boundValue = query.require("bound");
        String boundText = boundValue.text();
        Double floor = query.get("floor").map(YamlValue::number).orElse(null);
        Bound bound = boundValue.checked(() -> Bound.parse(boundText, floor));
        String revision = query.get("revision").map(YamlValue::text).orElse(null);
        From from = from(query, vocabulary);
        List<Alert> alerts = query.list("alerts").stream()
                .map(alert -> alert(alert, from != null, vocabulary))
                .toList();
        Periods summaries = query.get("summaries").map(QueriesSection::periods).orElse(null);
        return query.checked(() -> {
            try {
                Query read = new Query(id, expression, bound, revision, alerts)
                        .withSummaries(summaries)
                        .checked(from, vocabulary.definitions());
                if (from != null) {
                    Family family = Family.checked(read);
                    family.columns().stream()
                            .filter(column -> !from.isTicks())
                            .forEach(column -> vocabulary.table(from.source()).requireColumn(column));
                }
                return read;
            } catch (BadInputException e) {
                throw id.isBlank() || id.length() > Query.MAX_NAME_LENGTH ? e : e.at("query '" + Excerpt.of(id) + "'");
            }
        });
    }

    private static @Nullable From from(Mapping query, Vocabulary vocabulary) {
        Optional<YamlValue> source = query.get("from");
        if (source.isEmpty()) {
            OF_FAMILIES.stream()
                    .filter(key -> query.get(key).isPresent())
                    .findAny()
                    .ifPresent(key -> {
                        throw query.key(key).error("only a query with 'from' has '" + key + "'");
                    });
            return null;
        }
        boolean skips = query.choice("missing", Missing.UNKNOWN) == Missing.SKIP;
        Optional<YamlValue> forget = query.get("forget-after").filter(limit -> !TicksSection.isNever(limit));
        From from;
        if (source.get().text().equals(From.TICKS)) {
            from = From.ticks(
                    skips,
                    forget.map(limit -> limit.positiveDuration().toMillis()).orElse(From.NEVER));
        } else if (forget.isPresent()) {
            throw forget.get().error("only rows from ticks are forgotten; a table's rows end when they are deleted");
        } else {
            TableSettings table = source.get().as(vocabulary::table);
            from = From.table(table.id(), table.key(), skips);
        }
        return from.withLimits(
                query.get("max-instances")
                        .map(limit -> limit.integer(1, Integer.MAX_VALUE))
                        .orElse(from.maxInstances()),
                query.get("max-rows")
                        .map(limit -> limit.integer(1, Integer.MAX_VALUE))
                        .orElse(from.maxRows()));
    }

    private static Periods periods(YamlValue value) {
        Mapping summaries = value.mapping("every", "zone");
        ZoneId zone = summaries.get("zone").map(name -> name.as(Zones::parse)).orElse(ZoneOffset.UTC);
        return summaries.require("every").as(every -> Periods.of(Durations.parse(every), zone));
    }

    private static Alert alert(YamlValue value, boolean inFamily, Vocabulary vocabulary) {
        Mapping alert = value.mapping(ALERT_KEYS);
        String name = alert.require("name").text();
        boolean above = alert.get("above").isPresent();
        if (above == alert.get("below").isPresent()) {
            throw alert.error("an alert has one threshold, either 'below' or 'above'");
        }
        YamlValue threshold = alert.require(above ? "above" : "below");
        boolean judgesStale = alert.choice("when-stale", WhenStale.UNCERTAIN) == WhenStale.LAST;
        long hold = alert.get("for").map(time -> time.duration().toMillis()).orElse(0L);
        if (inFamily && threshold.text().contains("{")) {
            String formula = threshold.as(text -> Parser.parseFamily(text).text());
            return alert.checked(() -> new Alert(name, above, Double.NaN, formula, judgesStale, hold));
        }
        double number = threshold.as(text -> constant(text, vocabulary.definitions()));
        return alert.checked(() -> new Alert(name, above, number, null, judgesStale, hold));
    }

    /** A number, or the name of a definition that is one. */
    private static double constant(String text, Definitions definitions) {
        Expression named = definitions.open(new Expression.Item(text.strip()), Map.of());
        double number = named.isConstant() ? Formula.of(named).valueAt(new double[0]) : Decimal.parse(text);
        if (!Double.isFinite(number)) {
            throw new BadInputException("expected a number, such as 1500 or 0.25");
        }
        return number;
    }
}
