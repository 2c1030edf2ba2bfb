package io.polyband.cli.snapshot;

import static java.util.Objects.requireNonNull;

import io.polyband.cli.audit.TopicReader;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot from a job's topics. */
final class SnapshotReader {
    /** Allows for hosts whose clocks differ, and for a job that was slow to repeat its results. */
    private static final Duration MARGIN = Duration.ofMinutes(5);

    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private final Config config;
    private final TopicReader reader;
    private final Consumer<String> warnings;
    private final String topic;
    private final Map<Long, Long> runs = new HashMap<>();
    private Moment reached = Moment.NONE;
    private long reportedAt;

    SnapshotReader(Config config, TopicReader reader, Consumer<String> warnings) {
        this.config = config;
        this.reader = reader;
        this.warnings = warnings;
        topic = Topic.RESULTS.of(config.name());
    }

    /** The results at a time, or without one as far as the job has come. */
    Snapshot read(@Nullable Long at) {
        if (reader.partitions(topic) == 0) {
            throw new BadInputException("there is no topic " + topic + " at "
                    + config.kafka().bootstrapServers() + ". Has the job run there under this name?");
        }
        reader.read(
                Topic.STATS.of(config.name()),
                record -> Stats.read(record.value()).ifPresent(this::hear));
        if (reached.equals(Moment.NONE)) {
            reached = newestResult();
        } else if (at == null && System.currentTimeMillis() - reportedAt > LONGEST_SILENCE.toMillis()) {
            warnings.accept("the job last reported at " + Terminal.time(reportedAt) + ". Is it running?");
        }
        if (at != null && at > reached.time() + (reached.resting() ? 1 : 0)) {
            throw new BadInputException("the job has only come to " + Terminal.time(reached.time())
                    + (reached.resting()
                            ? ", where its last tick is. Without --at, the snapshot is of that time."
                            : ", which is before --at."));
        }
        Moment moment = at == null ? reached : new Moment(reached.run(), at, false);
        // A time is never published before the wall clock has passed it, and every result is repeated.
        long since = (at != null ? at : reached.resting() ? reportedAt : Math.min(reportedAt, reached.time()))
                - config.results().repeatAfter().multipliedBy(2).plus(MARGIN).toMillis();
        StandingResults results = readSince(since, moment);
        return (results.lacksAny() && since > 0 ? readSince(0, moment) : results)
                .snapshot()
                .orElseThrow();
    }

    private void hear(Stats stats) {
        reached = reached.after(stats);
        runs.merge(stats.run(), stats.time(), Math::max);
        reportedAt = stats.time() == reached.time() && stats.run() == reached.run() ? stats.sentAt() : reportedAt;
    }

    private Moment newestResult() {
        AtomicReference<Moment> newest = new AtomicReference<>(Moment.NONE);
        Comparator<Moment> order = Comparator.comparingLong(Moment::run).thenComparingLong(Moment::time);
        reader.read(
                topic,
                record -> ResultJson.read(record.value())
                        .ifPresent(result -> newest.accumulateAndGet(
                                new Moment(result.run(), result.ts(), false), BinaryOperator.maxBy(order))));
        Moment found = requireNonNull(newest.get());
        if (found.equals(Moment.NONE)) {
            throw new RunFailure("the job has published no result yet");
        }
        warnings.accept(
                "the job's statistics do not say how far it has come, so results near the newest may be missing.");
        return found;
    }

    private StandingResults readSince(long writtenAt, Moment moment) {
        StandingResults results = new StandingResults(config.queries(), moment.time() + 1);
        results.moveTo(moment);
        runs.forEach(results::reach);
        Set<String> cut = new TreeSet<>();
        reader.read(topic, new TopicReader.Visitor() {
            @Override
            public long begin(TopicPartition partition, long firstOffset) {
                long start = writtenAt > 0 ? reader.offsetAt(partition, writtenAt) : firstOffset;
                if (firstOffset > 0 && start <= firstOffset) {
                    cut.add(partition.toString());
                }
                return Math.max(start, firstOffset);
            }

            @Override
            public void accept(ConsumerRecord<byte[], byte[]> record) {
                ResultJson.read(record.value()).ifPresent(result -> results.accept(result, record.value()));
            }
        });
        if (!cut.isEmpty() && !(results.lacksAny() && writtenAt > 0)) {
            warnings.accept(
                    "older results have been deleted from " + String.join(", ", cut) + ", so queries may be missing.");
        }
        return results;
    }
}
