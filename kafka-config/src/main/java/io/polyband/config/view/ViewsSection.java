package io.polyband.config.view;

import io.polyband.config.topic.FieldPath;
import io.polyband.config.topic.RulesSection;
import io.polyband.config.view.ViewSettings.Emit;
import io.polyband.config.view.ViewSettings.PolicyName;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code views} section. */
public final class ViewsSection {
    /** The largest budget, and the largest {@code max-keys}. */
    public static final int MOST_KEYS = 10_000_000;

    private static final int DEFAULT_BUDGET = 100;
    private static final int DEFAULT_MAX_KEYS = 100_000;
    private static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(5);
    private static final ViewSettings.Window DEFAULT_WINDOW =
            new ViewSettings.Window(Duration.ofMinutes(1), Duration.ofMinutes(1));
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}");
    private static final Pattern SHARE = Pattern.compile("\\s*+(\\d++\\.?\\d*+|\\.\\d++)\\s*+(%?)\\s*+");

    private ViewsSection() {}

    /** Reads the views under the root. {@code topicName} checks the name of a topic, and returns it. */
    public static List<ViewSettings> read(Mapping root, UnaryOperator<String> topicName, Path folder) {
        Map<String, ViewSettings> views = new LinkedHashMap<>();
        for (YamlValue value : root.list("views")) {
            ViewSettings view = view(value, topicName, folder);
            ViewSettings first = views.putIfAbsent(view.id(), view);
            if (first != null) {
                throw value.error("the id '" + view.id() + "' is given twice, first at " + first.place());
            }
        }
        return List.copyOf(views.values());
    }

    private static ViewSettings view(YamlValue value, UnaryOperator<String> topicName, Path folder) {
        Mapping view = value.mapping(
                "id",
                "events",
                "window",
                "lookup",
                "where",
                "budget",
                "deadline",
                "accuracy",
                "policy",
                "emit",
                "on-miss",
                "preload",
                "output",
                "publish",
                "max-keys");
        LookupSettings lookup = view.get("lookup")
                .map(service -> LookupSection.read(service, folder))
                .orElse(null);
        Duration onMiss = view.get("on-miss")
                .map(miss -> miss.mapping("wait").require("wait").positiveDuration())
                .orElse(null);
        ViewSettings.Output output =
                view.get("output").map(own -> output(own, topicName)).orElse(null);
        boolean needsEvents = onMiss != null || (output != null && output.merge());
        Emit emit = view.choice("emit", needsEvents ? Emit.EVENTS : Emit.WINDOWS);
        if (needsEvents && emit != Emit.EVENTS) {
            throw view.require("emit").error("'on-miss' and 'merge' are for events; set 'emit' to events");
        }
        if (output != null && output.merge() && view.get("where").isPresent()) {
            throw view.require("where")
                    .error("a merged event has no place for a verdict, and none is dropped; leave 'where' out");
        }
        boolean windowless = onMiss != null && view.get("window").isEmpty();
        Set<String> fields = lookup == null ? Set.of() : lookup.fields().keySet();
        return new ViewSettings(
                view.require("id").as(ViewsSection::id),
                value.place(),
                view.get("events")
                        .map(events -> events(events, topicName, folder))
                        .orElse(null),
                windowless ? DEFAULT_WINDOW : window(view.require("window").mapping("size", "slide")),
                lookup,
                view.get("where").map(YamlValue::text).orElse(null),
                upkeep(view, windowless ? allThatIsAllowed(lookup) : DEFAULT_BUDGET),
                emit,
                onMiss,
                view.get("preload").map(preload -> preload(preload, lookup)).orElse(null),
                output,
                view.get("publish")
                        .map(items -> publish(items.openMapping(), fields))
                        .orElse(Map.of()));
    }

    private static String id(String text) {
        if (!ID.matcher(text).matches()) {
            throw new BadInputException("a view's id has up to 100 letters, digits, dots, hyphens and underscores");
        }
        return text;
    }

    private static EventSettings events(YamlValue value, UnaryOperator<String> topicName, Path folder) {
        Mapping events = RulesSection.mappingOf(value, "topic", "key", "ts", "ts-unit", "lateness");
        return new EventSettings(
                events.require("topic").as(topicName),
                RulesSection.read(events, folder),
                events.get("key")
                        .filter(key -> !key.text().equals(ViewSettings.KEY))
                        .map(key -> key.as(FieldPath::parse))
                        .orElse(null),
                events.get("ts").map(ts -> ts.as(FieldPath::parse)).orElse(null),
                RulesSection.unit(events),
                events.get("lateness").map(YamlValue::duration).orElse(null));
    }

    private static ViewSettings.Window window(Mapping window) {
        Duration size = window.require("size").positiveDuration();
        Duration slide = window.get("slide").map(YamlValue::positiveDuration).orElse(size);
        if (slide.compareTo(size) > 0) {
            throw window.error("the slide is longer than the size, so some events would be in no window");
        }
        return new ViewSettings.Window(size, slide);
    }

    /** The keys that the rate limit lets through in the default window, or in one burst if that is more. */
    private static int allThatIsAllowed(@Nullable LookupSettings lookup) {
        if (lookup == null || lookup.rateLimit() == null) {
            return MOST_KEYS;
        }
        int batch = lookup.backend() instanceof LookupSettings.Http http && http.batch() != null
                ? http.batch().size()
                : 1;
        double spans = Math.max(
                1,
                (double) DEFAULT_WINDOW.slide().toMillis()
                        / (double) lookup.rateLimit().span().toMillis());
        return (int) Math.min(MOST_KEYS, spans * lookup.rateLimit().requests() * batch);
    }

    private static ViewSettings.Output output(YamlValue value, UnaryOperator<String> topicName) {
        Mapping output = value.mapping("topic", "merge");
        return new ViewSettings.Output(output.require("topic").as(topicName), output.flag("merge"));
    }

    /** The query or the address, alone or in a mapping. A list's records are found as a batch's are, unless it says otherwise. */
    private static ViewSettings.Preload preload(YamlValue value, @Nullable LookupSettings lookup) {
        if (lookup != null && lookup.backend() instanceof LookupSettings.Http http) {
            LookupSettings.Batch usual = Objects.requireNonNullElse(http.batch(), LookupSettings.Batch.NONE);
            if (!value.isMapping()) {
                return new ViewSettings.Preload(value.text(), usual.records(), usual.key(), usual.next());
            }
            Mapping list = value.mapping("url", "records", "key", "next");
            return new ViewSettings.Preload(
                    list.require("url").text(),
                    list.get("records").map(YamlValue::pointer).orElse(usual.records()),
                    list.get("key").map(YamlValue::pointer).orElse(usual.key()),
                    list.get("next").map(YamlValue::pointer).orElse(usual.next()));
        }
        if (!value.isMapping()) {
            return new ViewSettings.Preload(value.text(), "", null, null);
        }
        Mapping rows = lookup == null ? value.openMapping() : value.mapping("query", "key");
        return new ViewSettings.Preload(
                rows.require(rows.has("url") ? "url" : "query").text(),
                "",
                rows.get("key").map(YamlValue::text).orElse(null),
                null);
    }

    private static ViewSettings.Upkeep upkeep(Mapping view, int defaultBudget) {
        return new ViewSettings.Upkeep(
                view.choice("policy", PolicyName.IMPACT),
                view.get("budget").map(number -> number.integer(0, MOST_KEYS)).orElse(defaultBudget),
                view.get("deadline").map(YamlValue::positiveDuration).orElse(DEFAULT_DEADLINE),
                view.get("accuracy").map(share -> share.as(ViewsSection::share)).orElse(null),
                view.get("max-keys").map(number -> number.integer(1, MOST_KEYS)).orElse(DEFAULT_MAX_KEYS));
    }

    private static double share(String text) {
        Matcher written = SHARE.matcher(text);
        double share = written.matches()
                ? Double.parseDouble(written.group(1)) / (written.group(2).isEmpty() ? 1 : 100)
                : 0;
        if (share <= 0 || share > 1) {
            throw new BadInputException("expected a share above 0 and up to 100%, such as 75% or 0.75");
        }
        return share;
    }

    private static Map<String, String> publish(Mapping items, Set<String> fields) {
        Map<String, String> publish = new LinkedHashMap<>();
        for (String item : items.keys()) {
            if (!item.contains(ViewSettings.KEY)) {
                throw items.key(item).error("an item's name needs {key}, such as \"{key}.held\"");
            }
            String field = items.require(item).text();
            if (!fields.isEmpty() && !fields.contains(field)) {
                throw items.require(item).error("'" + field + "' is not one of the fields " + fields);
            }
            publish.put(item, field);
        }
        return publish;
    }
}
