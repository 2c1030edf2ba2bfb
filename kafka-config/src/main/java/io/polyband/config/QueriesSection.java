package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.expression.Formula;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads queries, for the file and for the queries topic alike. */
final class QueriesSection {
    static final String[] KEYS = {"id", "expression", "bound", "floor", "revision", "alerts"};
    static final String[] ALERT_KEYS = {"name", "below", "above"};

    /** The most numbers, items and operators in a file's formulas. Memory goes by these, and not by characters. */
    private static final int MAX_TOTAL_SIZE = 4_500_000;

    private static final int MAX_ITEMS = 400_000;

    private QueriesSection() {}

    static List<Query> read(Mapping root) {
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
            Query read = query(id.text(), query);
            Formula formula = read.compile();
            size += formula.size();
            items.addAll(formula.items());
            requireAtMost(MAX_TOTAL_SIZE, size, "numbers, items and operators", query);
            requireAtMost(MAX_ITEMS, items.size(), "different items", query);
            queries.add(read);
        }
        return queries;
    }

    private static void requireAtMost(int limit, long count, String what, Mapping query) {
        if (count > limit) {
            throw query.error(
                    String.format(Locale.ROOT, "the formulas of a file may have at most %,d %s", limit, what));
        }
    }

    static Query query(String id, Mapping query) {
        String expression = query.require("expression").text();
        YamlValue boundValue = query.require("bound");
        String boundText = boundValue.text();
        Double floor = query.get("floor").map(YamlValue::number).orElse(null);
        Bound bound = boundValue.checked(() -> Bound.parse(boundText, floor));
        String revision = query.get("revision").map(YamlValue::text).orElse(null);
        List<Alert> alerts =
                query.list("alerts").stream().map(QueriesSection::alert).toList();
        return query.checked(() -> {
            try {
                return Query.of(id, expression, bound, revision, alerts);
            } catch (BadInputException e) {
                throw id.isBlank() || id.length() > Query.MAX_NAME_LENGTH ? e : e.at("query '" + Excerpt.of(id) + "'");
            }
        });
    }

    private static Alert alert(YamlValue value) {
        Mapping alert = value.mapping(ALERT_KEYS);
        String name = alert.require("name").text();
        boolean above = alert.get("above").isPresent();
        if (above == alert.get("below").isPresent()) {
            throw alert.error("an alert has one threshold, either 'below' or 'above'");
        }
        double threshold = alert.require(above ? "above" : "below").number();
        return alert.checked(() -> new Alert(name, above, threshold));
    }
}
