package io.polyband.config;

import io.polyband.filter.Silences;
import io.polyband.time.Hours;
import io.polyband.topic.Topic;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code ticks} section.
 *
 * @param start where reading starts when there is no saved state
 * @param lateness how far the clock trails a partition of Polyband's own ticks topic
 * @param idleAfter the silence after which a partition that is read to its end no longer holds the clock back
 * @param maxAhead how far a tick may be ahead of the wall clock
 * @param maxBehind how far a tick may be behind the clock, in milliseconds, or {@link StaleAfter#NEVER}
 * @param maxItems how many items that no query reads have their latest value held
 */
public record TickSettings(
        Start start,
        Duration lateness,
        Duration idleAfter,
        Duration maxAhead,
        long maxBehind,
        StaleAfter staleAfter,
        Sessions sessions,
        int maxItems,
        List<SourceSettings> sources)
        implements Serializable {

    /** A place in a topic. */
    public sealed interface Start extends Serializable {
        /** The oldest record that is still there. */
        record Earliest() implements Start {}

        /** The next record to be written. */
        record Latest() implements Start {}

        /** The first record whose Kafka timestamp is at or after this time, in epoch milliseconds. */
        record At(long ts) implements Start {}
    }

    public TickSettings {
        sources = List.copyOf(sources);
    }

    /** The topics that a job's ticks come from, in the order that settles ties. */
    public List<String> topics(String job) {
        return Stream.concat(Stream.of(Topic.TICKS.of(job)), sources.stream().map(SourceSettings::topic))
                .distinct()
                .sorted()
                .toList();
    }

    public Silences silences() {
        return new Silences() {
            @Override
            public long limitOf(String item) {
                return staleAfter.millisFor(item);
            }

            @Override
            public @Nullable Hours hoursOf(String item) {
                return sessions.of(item);
            }
        };
    }

    /** The lateness of a topic: the largest that its sources state, or {@link #lateness} if it is no source. */
    public Duration latenessOf(String topic) {
        return sources.stream()
                .filter(source -> source.topic().equals(topic))
                .map(SourceSettings::lateness)
                .max(Duration::compareTo)
                .orElse(lateness);
    }
}
