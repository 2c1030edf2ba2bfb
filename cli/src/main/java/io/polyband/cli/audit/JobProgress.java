package io.polyband.cli.audit;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.record.Stats;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** How far the results are complete, as the stats topic tells. It must be read before the results. */
final class JobProgress implements TopicReader.Visitor {
    private final ClockHistory clock;

    /** The newest run's last record. */
    private @Nullable Stats last;

    /** The last record with a time, which is an older run's while a new one has not come that far. */
    private @Nullable Stats timed;

    private long timedWrittenAt;

    JobProgress(ClockHistory clock) {
        this.clock = clock;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
        Stats stats = Stats.read(record.value()).orElse(null);
        if (stats == null || (last != null && stats.run() != Result.NO_RUN && stats.run() < last.run())) {
            return;
        }
        last = stats;
        if (stats.time() != TickClock.NONE) {
            timed = stats;
            timedWrittenAt = record.timestamp();
            clock.add(record.timestamp(), stats.time());
        }
    }

    boolean hasRecord() {
        return last != null;
    }

    boolean hasTime() {
        return timed != null;
    }

    /** The time up to which results are judged: that of the statistics, or else of the newest run's newest result. */
    OptionalLong end(List<Result> lastResults) {
        if (timed != null) {
            return OptionalLong.of(timed.time());
        }
        long run = newestRun(lastResults);
        OptionalLong ofNewestRun = lastResults.stream()
                .filter(result -> result.run() == run)
                .mapToLong(Result::ts)
                .max();
        return ofNewestRun.isPresent()
                ? ofNewestRun
                : lastResults.stream().mapToLong(Result::ts).max();
    }

    long newestRun(List<Result> lastResults) {
        long ofResults = lastResults.stream().mapToLong(Result::run).max().orElse(Result.NO_RUN);
        return last == null ? ofResults : Math.max(ofResults, last.run());
    }

    /** Whether a query's last result comes from a run that is under way, and has not yet said how far it has come. */
    boolean mayBeFollowed(Result lastResult) {
        if (last == null) {
            return false;
        }
        boolean restartedUnderOneNumber = timed != null && last.time() == TickClock.NONE && last.run() <= timed.run();
        return timed == null || restartedUnderOneNumber || lastResult.run() > timed.run();
    }

    /**
     * Whether a tick at the very end, written at this wall-clock time, may be on time and yet unanswered. A resting job
     * publishes the millisecond after its clock early, and publishes it again if a tick for it comes.
     */
    boolean mayReopenEnd(long tickWrittenAt) {
        return timed != null && timed.resting() && tickWrittenAt > timedWrittenAt;
    }
}
