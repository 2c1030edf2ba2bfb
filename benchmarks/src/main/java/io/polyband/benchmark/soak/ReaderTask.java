package io.polyband.benchmark.soak;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Pacing;
import io.polyband.clock.PartitionProgress;
import io.polyband.clock.Progress;
import io.polyband.clock.ReaderProgress;
import io.polyband.clock.Survey;
import io.polyband.clock.TickClock;
import io.polyband.epoch.Flush;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reader subtask: a {@link ReaderProgress}, on a host whose clock is a little off. */
final class ReaderTask extends Task {
    final Map<Integer, PartitionProgress> partitions = new TreeMap<>();
    private final ReaderProgress progress;
    private final int number;
    private final Fan<FilterTask> filters;
    private final Fan<ClockTask> clock;
    private final ReportTask report;
    private final long skew;
    private final int pollSize;
    private @Nullable Survey asked;
    private long workedAt;
    private long pacedAt;
    private long lostUntil = TickClock.NONE;
    private Pacing pace = Pacing.NONE;

    ReaderTask(Setting setting, int number, List<FilterTask> filters, ClockTask clock, ReportTask report) {
        super(setting);
        Conditions conditions = setting.conditions();
        progress = new ReaderProgress(new ReaderProgress.Settings(
                Stream.concat(conditions.lateness().stream(), Stream.of(Book.LATENESS))
                        .toList(),
                conditions.maxAhead(),
                true,
                conditions.mostWaiting(),
                conditions.mostWaiting(),
                conditions.lateness().size()));
        this.number = number;
        this.filters = Fan.to(filters);
        this.clock = Fan.to(List.of(clock));
        this.report = report;
        skew = setting.dice().between(-conditions.hostSkew(), conditions.hostSkew());
        pollSize = setting.dice().pick(16, 100, 1_000);
    }

    void assign(int rank, Bookmark start) {
        partitions.put(rank, progress.assign(rank, start));
    }

    @Override
    void work() {
        if (partitions.isEmpty()) {
            return;
        }
        long now = setting.kafka().now + skew;
        // A reader is as fast in long steps as in short ones, but does not make up for a pause.
        long most = pollSize * Math.max(1, Math.min(10, (now - workedAt) / 10));
        workedAt = now;
        List<Written> read = new ArrayList<>();
        for (PartitionProgress partition : partitions.values()) {
            partition.follow(pace.time());
            if (partition.isReadable() && !progress.isToPause(partition, pace)) {
                poll(partition, now, most, read);
            }
        }
        if (asked != null && setting.dice().chance(0.7)) {
            progress.survey(new Survey(asked.askedAt(), now, asked.topics(), asked.ends()));
            asked = null;
        }
        asked = asked == null ? ask(now) : asked;
        progress.update(now);
        send(read, progress.report(now));
        if (now - pacedAt >= 100) {
            pacedAt = now;
            pace = report.pacing;
        }
    }

    private void send(List<Written> read, Progress reached) {
        Progress.Loss loss = reached.loss();
        boolean toAll = !loss.ranks().isEmpty() || loss.until() != lostUntil;
        lostUntil = loss.until();
        BitSet sent = new BitSet();
        FilterTask.LANES.all().forEach(lane -> {
            List<Written> batch = read.stream()
                    .filter(written -> written.row == null && FilterTask.LANES.of(written.tick.item()) == lane)
                    .toList();
            if (toAll || !batch.isEmpty()) {
                sent.set(lane);
                filters.toLane(lane, filter -> filter.accept(lane, number, batch, loss));
            }
        });
        List<Written> rows =
                read.stream().filter(written -> written.row != null).toList();
        clock.toAll(task -> task.accept(rows, new Flush(number, sent.toLongArray()), reached));
    }

    private void poll(PartitionProgress partition, long now, long most, List<Written> read) {
        Bookmark bookmark = partition.bookmark();
        if (!setting.kafka().isCurrent(partition.rank(), bookmark)) {
            return;
        }
        MadeUpKafka.Log log = setting.kafka().log(partition.rank());
        if (bookmark.offset() >= 0 && bookmark.offset() < log.start) {
            partition.lose(Bookmark.BEGINNING);
            return;
        }
        if (bookmark.offset() < 0) {
            setting.kafka().open(partition.rank());
        }
        int from = (int) Math.max(log.start, bookmark.offset());
        int to = (int) Math.min(log.ticks.size(), from + setting.dice().between(0, most));
        for (Written written : log.ticks.subList(from, to)) {
            partition.tick(written.tick.ts(), now);
            partition.record(written.stamp, 1, written.tick.ts(), now);
            read.add(written);
        }
        partition.readTo(to);
    }

    private Survey ask(long now) {
        Map<Integer, Long> ends = new HashMap<>();
        setting.kafka()
                .ranks()
                .forEach(rank ->
                        ends.put(rank, (long) setting.kafka().log(rank).ticks.size()));
        return new Survey(now, now, setting.kafka().shapes(), ends);
    }
}
