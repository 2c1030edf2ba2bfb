package io.polyband.config;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.config.yaml.Document;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Periods;
import io.polyband.query.Query;
import io.polyband.time.Durations;
import io.polyband.time.EpochUnit;
import io.polyband.time.IsoTime;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The records of the queries topic: a query as in the file, in JSON. */
public final class QueryJson {
    private static final Logger LOG = LoggerFactory.getLogger(QueryJson.class);
    private static final int MOST_WARNINGS = 10;

    private static final String EFFECTIVE_AT = "effectiveAt";
    private static final String[] KEYS = Stream.concat(Stream.of(QueriesSection.KEYS), Stream.of(EFFECTIVE_AT))
            .toArray(String[]::new);

    private QueryJson() {}

    /**
     * Reads a query by the file's rules, except that unknown fields are skipped and the environment is not read. A
     * field that looks like a slip for a known one is skipped with a warning in the log.
     *
     * @param key the record's key, which is the id; the record need not repeat it. Null for JSON from elsewhere, which
     *     must then hold the id. A topic's reader should refuse a record without a key, as no tombstone can remove it.
     * @throws BadInputException if the record is no valid query
     */
    public static Query read(@Nullable String key, byte[] record, Vocabulary vocabulary) {
        Mapping query = Document.ofJson(record).root().mapping(KEYS);
        String id = key == null
                ? query.require("id").text()
                : query.get("id").map(YamlValue::text).orElse(key);
        if (key != null && !key.equals(id)) {
            throw new BadInputException(
                    "the record's key must be its id, but '" + Excerpt.of(key) + "' is not '" + Excerpt.of(id) + "'");
        }
        for (Mapping.NearMiss miss : nearMisses(query)) {
            LOG.warn(
                    "Query '{}' has the unknown field '{}', which is skipped; the nearest known field is '{}'",
                    Excerpt.of(id),
                    Excerpt.of(miss.written()),
                    miss.known());
        }
        return QueriesSection.query(id, query, vocabulary)
                .withEffectiveAt(query.get(EFFECTIVE_AT)
                        .map(at -> at.as(QueryJson::time))
                        .orElse(Query.AT_ONCE));
    }

    private static long time(String text) {
        return text.matches("\\d{1,30}")
                ? EpochUnit.MILLISECONDS.toMillis(new BigDecimal(text))
                : IsoTime.toMillis(text);
    }

    private static List<Mapping.NearMiss> nearMisses(Mapping query) {
        Stream<Mapping.NearMiss> inAlerts = query.get("alerts").filter(YamlValue::isList).stream()
                .flatMap(alerts -> alerts.list().stream())
                .filter(YamlValue::isMapping)
                .flatMap(alert -> alert.openMapping().nearMisses(QueriesSection.ALERT_KEYS).stream());
        return Stream.concat(query.nearMisses(KEYS).stream(), inAlerts)
                .distinct()
                .limit(MOST_WARNINGS)
                .toList();
    }

    /** The query in UTF-8, on one line. */
    public static byte[] write(Query query) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("id", query.id()).put("expression", query.expression());
        Bound bound = query.bound();
        if (!bound.isPercent()) {
            json.put("bound", bound.floor());
        } else if (bound.floor() > 0) {
            json.put("bound", bound.text()).put("floor", bound.floor());
        } else {
            json.put("bound", bound.text());
        }
        if (query.revision() != null) {
            json.put("revision", query.revision());
        }
        if (!query.alerts().isEmpty()) {
            ArrayNode alerts = json.putArray("alerts");
            for (Alert alert : query.alerts()) {
                ObjectNode own = alerts.addObject().put("name", alert.name());
                String side = alert.above() ? "above" : "below";
                own.set(
                        side,
                        alert.formula() == null ? own.numberNode(alert.threshold()) : own.textNode(alert.formula()));
                if (alert.judgesStale()) {
                    own.put("when-stale", "last");
                }
                if (alert.holdMs() > 0) {
                    own.put("for", Durations.format(Duration.ofMillis(alert.holdMs())));
                }
            }
        }
        if (query.from() != null) {
            write(query.from(), json);
        }
        Periods summaries = query.summaries();
        if (summaries != null) {
            json.putObject("summaries")
                    .put("every", Durations.format(Duration.ofMillis(summaries.every())))
                    .put("zone", summaries.zone());
        }
        if (query.effectiveAt() != Query.AT_ONCE) {
            json.put(EFFECTIVE_AT, query.effectiveAt());
        }
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void write(From from, ObjectNode json) {
        json.put("from", from.source());
        if (from.skips()) {
            json.put("missing", "skip");
        }
        if (from.forgetAfter() != From.NEVER) {
            json.put("forget-after", Durations.format(Duration.ofMillis(from.forgetAfter())));
        }
        if (from.maxInstances() != From.DEFAULT_MAX_INSTANCES || from.maxRows() != From.DEFAULT_MAX_ROWS) {
            json.put("max-instances", from.maxInstances()).put("max-rows", from.maxRows());
        }
    }
}
