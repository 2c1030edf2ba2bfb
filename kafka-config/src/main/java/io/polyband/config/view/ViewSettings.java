package io.polyband.config.view;

import io.polyband.input.BadInputException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One element of {@code views}.
 *
 * @param place its file and line, for the errors that only the view's own classes can find
 * @param events null in a view that is only replayed
 * @param lookup null in a view that is only replayed
 * @param where the condition as written
 * @param onMiss how long an event waits for its key's first look-up; null if it goes out at once
 * @param output null for the job's enriched topic
 * @param publish for each item's name, with <code>{key}</code> in it, the field whose values become its ticks
 */
public record ViewSettings(
        String id,
        String place,
        @Nullable EventSettings events,
        Window window,
        @Nullable LookupSettings lookup,
        @Nullable String where,
        Upkeep upkeep,
        Emit emit,
        @Nullable Duration onMiss,
        @Nullable Preload preload,
        @Nullable Output output,
        Map<String, String> publish)
        implements Serializable {

    /** The gap in a published item's name. */
    public static final String KEY = "{key}";

    /** Windows of this size end at each multiple of the slide. */
    public record Window(Duration size, Duration slide) implements Serializable {}

    /**
     * How the local view is kept fresh.
     *
     * @param budget the most keys looked up in one evaluation
     * @param accuracy the share of right answers that is enough, above 0 and up to 1; null to spend the whole budget
     * @param maxKeys the most keys that the local view holds
     */
    public record Upkeep(
            PolicyName policy,
            int budget,
            Duration deadline,
            @Nullable Double accuracy,
            int maxKeys) implements Serializable {}

    /** The policies that choose the keys to look up. */
    public enum PolicyName {
        IMPACT,
        WBM,
        LRU,
        RANDOM
    }

    /** What goes to the enriched topic beside each evaluation's closing record. */
    public enum Emit {
        WINDOWS,
        EVENTS
    }

    /**
     * What fills the local view at the start.
     *
     * @param source a query or an address, as suits the view's service
     * @param records the JSON pointer to the records in a response
     * @param key the JSON pointer to a record's key, or its column
     * @param next the JSON pointer to the address of the next page
     */
    public record Preload(
            String source,
            String records,
            @Nullable String key,
            @Nullable String next) implements Serializable {
        /** An address may hold a secret. */
        @Override
        public String toString() {
            return "Preload[records=" + records + ", key=" + key + "]";
        }
    }

    /** A view's own topic. With {@code merge} it holds only the events, each with its fields added. */
    public record Output(String topic, boolean merge) implements Serializable {}

    public boolean merges() {
        return output != null && output.merge();
    }

    /** An error in this view, for the caller to throw. */
    public BadInputException error(String reason) {
        return new BadInputException("view '" + id + "': " + reason).at(place);
    }
}
