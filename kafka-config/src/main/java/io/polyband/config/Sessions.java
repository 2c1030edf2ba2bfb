package io.polyband.config;

import io.polyband.time.Hours;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code ticks.sessions}. Its patterns are matched as those of {@code stale-after} are.
 *
 * @param patterns each with the place of its hours in place of a limit
 */
public record Sessions(StaleAfter patterns, List<Hours> hours) implements Serializable {
    public static final Sessions NONE = of(Map.of());

    static Sessions of(Map<String, Hours> byPattern) {
        List<StaleAfter.Rule> rules = new ArrayList<>();
        byPattern.keySet().forEach(pattern -> rules.add(new StaleAfter.Rule(pattern, rules.size())));
        return new Sessions(new StaleAfter(rules), List.copyOf(byPattern.values()));
    }

    /** Null for an item that may tick at any time. */
    public @Nullable Hours of(String item) {
        long place = hours.isEmpty() ? StaleAfter.NEVER : patterns.millisFor(item);
        return place == StaleAfter.NEVER ? null : hours.get((int) place);
    }
}
