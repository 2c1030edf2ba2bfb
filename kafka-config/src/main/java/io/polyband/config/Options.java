package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads options that are handed on to Kafka or Flink. Nested keys are joined with dots, as in Flink's own file. */
final class Options {
    private static final int MAX_KEYS = 10_000;

    private final Map<String, YamlValue> values = new HashMap<>();
    private int keysSeen;

    private Options() {}

    /** The options as text, with the elements of a list joined by the separator that the receiver expects. */
    static Map<String, String> read(YamlValue section, String separator) {
        Options options = new Options();
        options.collect("", section.openMapping());
        Map<String, String> texts = new HashMap<>();
        options.values.forEach((key, value) ->
                texts.put(key, value.oneOrMore().stream().map(YamlValue::text).collect(Collectors.joining(separator))));
        return texts;
    }

    private void collect(String prefix, Mapping mapping) {
        for (String key : mapping.keys()) {
            if (++keysSeen > MAX_KEYS) {
                throw mapping.error("more than " + MAX_KEYS + " options");
            }
            // As in {password:abc} or {password=abc}. The key then holds the value, which may be a secret.
            if (key.contains(":") || key.contains("=")) {
                throw mapping.error("write each option as 'key: value', with a space after the colon");
            }
            YamlValue value = mapping.require(key);
            if (value.isMapping()) {
                collect(prefix + key + ".", value.openMapping());
            } else {
                put(prefix + key, value);
            }
        }
    }

    private void put(String key, YamlValue value) {
        YamlValue first = values.putIfAbsent(key, value);
        if (first != null && value.isOverride()) {
            values.put(key, value);
        } else if (first != null && !first.isOverride()) {
            throw value.error("the option is given twice, first at " + first.place());
        }
    }
}
