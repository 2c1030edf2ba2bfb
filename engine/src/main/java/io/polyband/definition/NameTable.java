package io.polyband.definition;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name is defined as. An exact name beats a pattern, and of patterns the first wins. */
final class NameTable<T> {
    /** An entry, and what its placeholders stand for in some name. */
    record Found<T>(T entry, Map<String, String> values) {}

    private record Patterned<T>(Template name, T entry) {}

    private final Map<String, T> exact = new LinkedHashMap<>();
    private final List<Patterned<T>> patterns = new ArrayList<>();

    void add(Template name, T entry) {
        if (name.isFixed()) {
            exact.put(name.text(), entry);
        } else {
            patterns.add(new Patterned<>(name, entry));
        }
    }

    @Nullable
    Found<T> find(String name) {
        T named = exact.get(name);
        if (named != null) {
            return new Found<>(named, Map.of());
        }
        for (Patterned<T> pattern : patterns) {
            Map<String, String> values = pattern.name().match(name);
            if (values != null) {
                return new Found<>(pattern.entry(), values);
            }
        }
        return null;
    }

    /** At least the entries that may define a name of this form. */
    Stream<T> candidates(Template name) {
        return Stream.concat(
                name.isFixed() ? Stream.ofNullable(exact.get(name.text())) : exact.values().stream(),
                patterns.stream().map(Patterned::entry));
    }
}
