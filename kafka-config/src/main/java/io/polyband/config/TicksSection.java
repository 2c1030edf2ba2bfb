package io.polyband.config;

import io.polyband.config.SourceSettings.Condition;
import io.polyband.config.SourceSettings.Item;
import io.polyband.config.TickSettings.Start;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import io.polyband.time.Hours;
import io.polyband.time.IsoTime;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code ticks} section. */
final class TicksSection {
    private static final Duration DEFAULT_LATENESS = Duration.ofMillis(200);
    private static final Duration DEFAULT_IDLE_AFTER = Duration.ofSeconds(1);
    private static final Duration DEFAULT_MAX_AHEAD = Duration.ofMinutes(1);
    private static final int DEFAULT_MAX_ITEMS = 100_000;

    private TicksSection() {}

    static TickSettings read(Mapping root, String name) {
        Mapping ticks = root.section(
                "ticks",
                "start",
                "lateness",
                "idle-after",
                "max-ahead",
                "max-behind",
                "stale-after",
                "sessions",
                "max-items",
                "sources");
        Duration lateness = ticks.get("lateness").map(YamlValue::duration).orElse(DEFAULT_LATENESS);
        return new TickSettings(
                ticks.get("start").map(value -> value.as(TicksSection::start)).orElse(new Start.Earliest()),
                lateness,
                ticks.get("idle-after").map(YamlValue::positiveDuration).orElse(DEFAULT_IDLE_AFTER),
                ticks.get("max-ahead").map(YamlValue::duration).orElse(DEFAULT_MAX_AHEAD),
                ticks.get("max-behind")
                        .filter(limit -> !isNever(limit))
                        .map(limit -> limit.duration().toMillis())
                        .orElse(StaleAfter.NEVER),
                new StaleAfter(
                        ticks.get("stale-after").map(TicksSection::staleRules).orElse(List.of())),
                ticks.get("sessions").map(TicksSection::sessions).orElse(Sessions.NONE),
                ticks.get("max-items")
                        .map(value -> value.integer(1, Integer.MAX_VALUE))
                        .orElse(DEFAULT_MAX_ITEMS),
                ticks.list("sources").stream()
                        .map(source -> source(source, name, lateness))
                        .toList());
    }

    private static Start start(String text) {
        if (text.equalsIgnoreCase("earliest")) {
            return new Start.Earliest();
        }
        if (text.equalsIgnoreCase("latest")) {
            return new Start.Latest();
        }
        // Fewer digits would be seconds or a compact date.
        if (text.matches("0|\\d{12,13}")) {
            return new Start.At(Long.parseLong(text));
        }
        try {
            return new Start.At(Math.max(0, IsoTime.toMillis(text)));
        } catch (BadInputException e) {
            throw new BadInputException(
                    "expected earliest, latest, epoch milliseconds or a time such as 2025-02-13T14:31:00Z", e);
        }
    }

    private static List<StaleAfter.Rule> staleRules(YamlValue value) {
        if (!value.isMapping()) {
            return List.of(staleRule("*", value));
        }
        Mapping patterns = value.openMapping();
        return patterns.keys().stream()
                .map(pattern -> staleRule(patterns.key(pattern).text(), patterns.require(pattern)))
                .toList();
    }

    private static Sessions sessions(YamlValue value) {
        Mapping patterns = value.openMapping();
        Map<String, Hours> hours = new LinkedHashMap<>();
        patterns.keys().forEach(pattern -> hours.put(pattern, hours(patterns.require(pattern))));
        return patterns.checked(() -> Sessions.of(hours));
    }

    private static Hours hours(YamlValue value) {
        Mapping whole = value.isMapping() ? value.mapping("hours", "holidays") : null;
        YamlValue spans = whole == null ? value : whole.require("hours");
        List<String> texts = spans.oneOrMore().stream().map(YamlValue::text).toList();
        Set<LocalDate> holidays = whole == null
                ? Set.of()
                : whole.list("holidays").stream()
                        .map(day -> day.as(TicksSection::date))
                        .collect(Collectors.toSet());
        return spans.checked(() -> new Hours(texts, holidays));
    }

    private static LocalDate date(String text) {
        try {
            return LocalDate.parse(text.strip());
        } catch (DateTimeException e) {
            throw new BadInputException("expected a date such as 2025-12-25", e);
        }
    }

    private static StaleAfter.Rule staleRule(String pattern, YamlValue limit) {
        return new StaleAfter.Rule(
                pattern,
                isNever(limit) ? StaleAfter.NEVER : limit.positiveDuration().toMillis());
    }

    static boolean isNever(YamlValue limit) {
        return limit.text().equalsIgnoreCase("never");
    }

    private static SourceSettings source(YamlValue value, String name, Duration defaultLateness) {
        Mapping source = value.mapping("topic", "only", "items", "ts", "ts-unit", "lateness");
        String topic = source.require("topic").as(TopicNames::topic);
        if (Stream.of(".ticks", ".queries", ".bands", ".dead-letters").anyMatch(own -> topic.equals(name + own))) {
            throw source.require("topic").error("'" + topic + "' is one of this job's own topics");
        }
        EpochUnit unit = source.get("ts-unit")
                .filter(symbol -> !symbol.text().equalsIgnoreCase("auto"))
                .map(symbol -> symbol.as(TicksSection::unit))
                .orElse(null);
        if (unit != null && source.get("ts").isEmpty()) {
            throw source.require("ts-unit").error("needs 'ts', the pointer to the field that holds the time");
        }
        return new SourceSettings(
                topic,
                source.get("only").map(TicksSection::conditions).orElse(List.of()),
                items(source.require("items").openMapping()),
                source.get("ts").map(YamlValue::pointer).orElse(null),
                unit,
                source.get("lateness").map(YamlValue::duration).orElse(defaultLateness));
    }

    private static EpochUnit unit(String symbol) {
        return EpochUnit.ofSymbol(symbol)
                .orElseThrow(() -> new BadInputException("expected one of auto, s, ms, us, ns"));
    }

    private static List<Condition> conditions(YamlValue value) {
        Mapping only = value.openMapping();
        return only.keys().stream()
                .map(key -> new Condition(
                        only.key(key).pointer(),
                        only.require(key).oneOrMore().stream()
                                .map(YamlValue::text)
                                .toList()))
                .toList();
    }

    private static List<Item> items(Mapping items) {
        if (items.keys().isEmpty()) {
            throw items.error("name at least one item, such as {\"{/symbol}\": /price}");
        }
        return items.keys().stream()
                .map(key -> new Item(
                        items.key(key).as(NameTemplate::parse),
                        items.require(key).pointer()))
                .toList();
    }
}
