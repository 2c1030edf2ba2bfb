package io.polyband.job.intake;

import io.polyband.coordinator.Result;
import io.polyband.record.Stats;
import io.polyband.topic.Follower;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's enumerator, which also gives each start and restore its {@code run}: the JobManager's wall clock, or
 * one more than the last run if that is higher. A task cannot choose the number itself. If it were frozen, replaced and
 * woken, it could choose one above its successor's.
 */
final class RunIssuer extends ForwardingEnumerator {
    private static final Logger LOG = LoggerFactory.getLogger(RunIssuer.class);

    /** The last statistics may be an old run's, written as it woke up. */
    private static final int STATS_READ = 100;

    /** JSON readers are exact up to here, and no run comes near it. */
    private static final long LARGEST_RUN = 1L << 52;

    /** To the reader. */
    record Run(long number) implements SourceEvent {}

    private final SplitEnumeratorContext<KafkaPartitionSplit> context;
    private final KafkaSettings kafka;
    private final String job;
    private OptionalLong last = OptionalLong.empty();

    RunIssuer(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector,
            SplitEnumeratorContext<KafkaPartitionSplit> context,
            KafkaSettings kafka,
            String job) {
        super(connector);
        this.context = context;
        this.kafka = kafka;
        this.job = job;
    }

    @Override
    public void start() {
        context.callAsync(this::lastPublished, (published, failure) -> {
            if (failure != null) {
                LOG.warn(
                        "The last run's number cannot be read, so this one's rests on the wall clock: {}",
                        failure.getMessage());
            }
            last = OptionalLong.of(failure == null ? published : Result.NO_RUN);
            context.registeredReaders().keySet().forEach(this::issue);
        });
        super.start();
    }

    @Override
    public void addReader(int subtask) {
        super.addReader(subtask);
        if (last.isPresent()) {
            issue(subtask);
        }
    }

    private void issue(int subtask) {
        if (subtask > 0) {
            return;
        }
        last = OptionalLong.of(Math.max(last.getAsLong() + 1, System.currentTimeMillis()));
        context.sendEventToSourceReader(subtask, new Run(last.getAsLong()));
    }

    private long lastPublished() {
        LongStream.Builder runs = LongStream.builder();
        try (Follower stats = Follower.fromEnd(kafka, Topic.STATS.of(job), STATS_READ)) {
            stats.readToEnd(record -> Stats.read(record.value()).map(Stats::run).ifPresent(runs::add));
        }
        return runs.build().filter(run -> run < LARGEST_RUN).max().orElse(Result.NO_RUN);
    }
}
