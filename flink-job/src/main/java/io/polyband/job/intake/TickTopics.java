package io.polyband.job.intake;

import static java.util.Objects.requireNonNull;

import io.polyband.clock.Ranks;
import io.polyband.config.Config;
import io.polyband.config.StaleAfter;
import io.polyband.config.TableSettings;
import io.polyband.config.TickSettings;
import io.polyband.config.topic.TopicStart;
import io.polyband.feed.TickDecoder;
import io.polyband.lane.Lanes;
import io.polyband.query.Query;
import io.polyband.source.SourceDecoder;
import io.polyband.topic.KafkaSettings;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topics that ticks come from, and how to read them.
 *
 * @param names in alphabetical order, which settles ties between ticks; and then those of the tables
 * @param families those of the file, which tell what makes a row a dead letter
 * @param events set if the one topic holds a view's events
 */
record TickTopics(
        String job,
        KafkaSettings kafka,
        TickSettings ticks,
        List<String> names,
        Lanes lanes,
        List<TableSettings> tables,
        List<Query> families,
        @Nullable EventFormat events)
        implements Serializable {

    static TickTopics of(Config config, Lanes lanes) {
        List<String> names = config.ticks().topics(config.name());
        List<TableSettings> tables =
                config.tables().stream().filter(table -> table.topic() != null).toList();
        List<String> all = Stream.concat(names.stream(), tables.stream().map(table -> requireNonNull(table.topic())))
                .toList();
        return new TickTopics(
                config.name(),
                config.kafka(),
                config.ticks(),
                all,
                lanes,
                tables,
                config.queries().stream().filter(Query::isFamily).toList(),
                null);
    }

    static TickTopics ofEvents(Config config, String topic, TopicStart start, Duration lateness, EventFormat format) {
        TickSettings ticks = config.ticks();
        TickSettings settings = new TickSettings(
                start,
                lateness,
                ticks.idleAfter(),
                ticks.maxAhead(),
                StaleAfter.NEVER,
                ticks.staleAfter(),
                ticks.sessions(),
                ticks.maxItems(),
                List.of());
        return new TickTopics(
                config.name(), config.kafka(), settings, List.of(topic), Lanes.FIRST, List.of(), List.of(), format);
    }

    /** The consumer group to which offsets are committed, for lag monitors alone. */
    String group() {
        return kafka.group(job, events == null ? "job" : events.name());
    }

    int rank(TopicPartition partition) {
        return Ranks.of(names.indexOf(partition.topic()), partition.partition());
    }

    /** Each topic's lateness in milliseconds. */
    List<Long> latenesses() {
        return names.stream()
                .map(topic -> Optional.ofNullable(table(topic))
                        .map(TableSettings::lateness)
                        .orElse(ticks.latenessOf(topic))
                        .toMillis())
                .toList();
    }

    /** Null for a topic of ticks. */
    @Nullable
    TableSettings table(String topic) {
        return tables.stream()
                .filter(table -> topic.equals(table.topic()))
                .findAny()
                .orElse(null);
    }

    TickDecoder decoder(String topic) {

        return SourceDecoder.ofTopic(topic, job, ticks);
    }
}
