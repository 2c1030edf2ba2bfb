package io.polyband.benchmark.soak;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Pacer;
import io.polyband.clock.Pacing;
import io.polyband.clock.PartitionProgress;
import io.polyband.clock.Progress;
import io.polyband.clock.Ranks;
import io.polyband.clock.ReaderProgress;
import io.polyband.clock.Survey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A reader subtask: a {@link ReaderProgress}, on a host whose clock is a little off. */
final class ReaderPart extends Part {
    final Map<Integer, PartitionProgress> partitions = new TreeMap<>();
    private final ReaderProgress progress;
    private final Pacer pacer;
    private final BiConsumer<List<Written>, Progress> out;
    private final long skew;
    private final int pollSize;
    private @Nullable Survey asked;
    private long workedAt;
    private long pacedAt;
    private Pacing pace = Pacing.NONE;

    ReaderPart(Stage stage, Pacer pacer, BiConsumer<List<Written>, Progress> out) {
        super(stage);
        Conditions conditions = stage.conditions();
        progress = new ReaderProgress(new ReaderProgress.Settings(
                conditions.lateness(),
                conditions.maxAhead(),
                true,
                conditions.mostWaiting(),
                conditions.mostWaiting()));
        this.pacer = pacer;
        this.out = out;
        skew = stage.dice().between(-conditions.hostSkew(), conditions.hostSkew());
        pollSize = stage.dice().pick(16, 100, 1_000);
    }

    void assign(int rank, Bookmark start) {
        partitions.put(rank, progress.assign(rank, start));
    }

    @Override
    void work() {
        if (partitions.isEmpty()) {
            return;
        }
        long now = stage.kafka().now + skew;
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
        if (asked != null && stage.dice().chance(0.7)) {
            progress.survey(new Survey(asked.askedAt(), now, asked.topics(), asked.ends()));
            asked = null;
        }
        asked = asked == null ? ask(now) : asked;
        progress.update(now);
        Progress report = progress.report(now);
        out.accept(read, report);
        if (now - pacedAt >= 100) {
            pacedAt = now;
            pace = pacer.answer(report);
        }
    }

    private void poll(PartitionProgress partition, long now, long most, List<Written> read) {
        Bookmark bookmark = partition.bookmark();
        if (!stage.kafka().shape(Ranks.topic(partition.rank())).id().equals(bookmark.topicId())) {
            return;
        }
        MadeUpKafka.Log log = stage.kafka().log(partition.rank());
        if (bookmark.offset() >= 0 && bookmark.offset() < log.start) {
            partition.lose(Bookmark.BEGINNING);
            return;
        }
        int from = (int) Math.max(log.start, bookmark.offset());
        int to = (int) Math.min(log.ticks.size(), from + stage.dice().between(0, most));
        for (Written written : log.ticks.subList(from, to)) {
            partition.tick(written.tick.ts(), now);
            partition.record(written.stamp, 1, written.tick.ts(), now);
            read.add(written);
        }
        partition.readTo(to);
    }

    private Survey ask(long now) {
        Map<Integer, Long> ends = new HashMap<>();
        stage.kafka()
                .ranks()
                .forEach(rank ->
                        ends.put(rank, (long) stage.kafka().log(rank).ticks.size()));
        return new Survey(now, now, stage.kafka().shapes(), ends);
    }
}
