package io.polyband.job.intake;

import io.polyband.clock.Ranks;
import io.polyband.config.Config;
import io.polyband.config.SourceSettings;
import io.polyband.config.StaleAfter;
import io.polyband.config.TickSettings;
import io.polyband.feed.TickDecoder;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.lane.Lanes;
import io.polyband.source.SourceDecoder;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topics that ticks come from, and how to read them.
 *
 * @param names in alphabetical order, which settles ties between ticks
 * @param events set if the one topic holds a view's events
 */
record TickTopics(
        String job,
        KafkaSettings kafka,
        TickSettings ticks,
        List<String> names,
        Lanes lanes,
        @Nullable EventFormat events)
        implements Serializable {

    static TickTopics of(Config config, Lanes lanes) {
        List<String> names = Stream.concat(
                        Stream.of(Topic.TICKS.of(config.name())),
                        config.ticks().sources().stream().map(SourceSettings::topic))
                .distinct()
                .sorted()
                .toList();
        return new TickTopics(config.name(), config.kafka(), config.ticks(), names, lanes, null);
    }

    static TickTopics ofEvents(Config config, String topic, Duration lateness, EventFormat format) {
        TickSettings ticks = config.ticks();
        TickSettings settings = new TickSettings(
                ticks.start(),
                lateness,
                ticks.idleAfter(),
                ticks.maxAhead(),
                StaleAfter.NEVER,
                ticks.staleAfter(),
                ticks.maxItems(),
                List.of());
        return new TickTopics(config.name(), config.kafka(), settings, List.of(topic), Lanes.FIRST, format);
    }

    /** The consumer group to which offsets are committed, for lag monitors alone. */
    String group() {
        return job + "." + (events == null ? "job" : events.name());
    }

    int rank(TopicPartition partition) {
        return Ranks.of(names.indexOf(partition.topic()), partition.partition());
    }

    /** Each topic's lateness in milliseconds. */
    List<Long> latenesses() {
        return names.stream().map(topic -> ticks.latenessOf(topic).toMillis()).toList();
    }

    int lane(Tick tick) {
        return events == null ? lanes.of(tick.item()) : events.lane(tick);
    }

    TickDecoder decoder(String topic) {
        if (events != null) {
            return events.decoder();
        }
        return topic.equals(Topic.TICKS.of(job)) ? new TickJson() : new SourceDecoder(topic, ticks.sources());
    }
}
