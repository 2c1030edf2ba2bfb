package io.polyband.epoch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a run. The changes that the queries topic held at its beginning have all come before.
 *
 * @param onlyIds see {@link Briefing#onlyIds}
 */
public record Start(
        long run, @Nullable List<String> onlyIds, @Nullable Inheritance inheritance) {}
