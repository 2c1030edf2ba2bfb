package io.polyband.config.yaml;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Keys with values, in the order written. A key given twice is an error, and one without a value counts as absent. */
public final class Mapping {
    static final String KEY_MUST_BE_TEXT = "a key must be text; put one that starts with { or [ in quotes";

    /** A key that is not known, and the known one that was probably meant. */
    public record NearMiss(String written, String known) {}

    private enum Flag {
        TRUE,
        FALSE
    }

    private final YamlValue self;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

    Mapping(YamlValue self) {
        this.self = self;
        if (self.node() instanceof MappingNode node) {
            node.getValue().forEach(this::add);
        }
    }

    private void add(NodeTuple entry) {
        YamlValue key = self.beside(entry.getKeyNode());
        if (!(entry.getKeyNode() instanceof ScalarNode name)) {
            throw key.error(KEY_MUST_BE_TEXT);
        }
        NodeTuple first = entries.putIfAbsent(name.getValue(), entry);
        if (first != null) {
            String place = self.beside(first.getKeyNode()).place();
            throw key.error("the key '" + Excerpt.of(name.getValue()) + "' is given twice"
                    + (place.isEmpty() ? "" : ", first at " + place));
        }
    }

    /** The value of a key that may be absent. */
    public Optional<YamlValue> get(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(entry -> self.child(key, entry.getValueNode()))
                .filter(value -> !value.isNull());
    }

    /** The value of a key that must be there. */
    public YamlValue require(String key) {
        return get(key).orElseThrow(() -> error("'" + key + "' " + (has(key) ? "has no value" : "is missing")));
    }

    /** The mapping under a key, empty if the key is absent, which may have the known keys and no others. */
    public Mapping section(String key, String... knownKeys) {
        return get(key).orElseGet(
                        () -> self.child(key, Nodes.emptyAt(self.node().getStartMark())))
                .mapping(knownKeys);
    }

    /** The elements of the list under a key, none if the key is absent. */
    public List<YamlValue> list(String key) {
        return get(key).map(YamlValue::list).orElse(List.of());
    }

    /** The {@linkplain YamlValue#choice constant} under a key, or the default if the key is absent. */
    public <E extends Enum<E>> E choice(String key, E absent) {
        return get(key).map(value -> value.choice(absent.getDeclaringClass())).orElse(absent);
    }

    /** Whether the key is {@code true}. It is false if absent. */
    public boolean flag(String key) {
        return choice(key, Flag.FALSE) == Flag.TRUE;
    }

    /** Whether the key is written, with or without a value. */
    public boolean has(String key) {
        return entries.containsKey(key);
    }

    public Set<String> keys() {
        return Collections.unmodifiableSet(entries.keySet());
    }

    /** One of the {@link #keys} as a value, for a key that has a syntax of its own. */
    public YamlValue key(String key) {
        return self.beside(Objects.requireNonNull(entries.get(key)).getKeyNode());
    }

    /** The keys that are not known, but look like slips for known ones. */
    public List<NearMiss> nearMisses(String... knownKeys) {
        List<String> known = Arrays.asList(knownKeys);
        return entries.keySet().stream()
                .filter(key -> !known.contains(key))
                .flatMap(key -> known.stream()
                        .filter(name -> Spelling.isSlipFor(key, name))
                        .limit(1)
                        .map(name -> new NearMiss(key, name)))
                .toList();
    }

    /** Runs a constructor or check, and puts this mapping's place in front of its error. */
    public <T> T checked(Supplier<T> step) {
        return self.checked(step);
    }

    /** An error about this mapping as a whole, for the caller to throw. */
    public BadInputException error(String reason) {
        return self.error(reason);
    }

    Mapping allowOnly(String... knownKeys) {
        List<String> known = Arrays.asList(knownKeys);
        if (!self.origin().skipsUnknownKeys()) {
            entries.forEach((key, entry) -> {
                if (!known.contains(key)) {
                    throw self.beside(entry.getKeyNode()).error(unknown(key, known));
                }
            });
        }
        return this;
    }

    private static String unknown(String key, List<String> known) {
        // In {password:abc} the missing space makes the value a part of the key, and it may be a secret.
        int colon = key.indexOf(':');
        if (colon > 0) {
            return "put a space after the colon in '" + Excerpt.of(key.substring(0, colon + 1)) + "'";
        }
        return "unknown key '" + Excerpt.of(key) + "'; the nearest known key is '" + Spelling.nearest(key, known)
                + "' (all: " + String.join(", ", known) + ")";
    }
}
