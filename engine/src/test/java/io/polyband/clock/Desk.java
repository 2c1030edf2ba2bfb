package io.polyband.clock;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One reader and its clock on a made-up broker, with a wall clock that the test moves. */
final class Desk {
    static final long IDLE_AFTER = 1_000;
    static final long MAX_AHEAD = 60_000;
    private static final long STEP_MS = 10;

    private record Written(long ts, long stamp) {}

    /** The times of the ticks that were read when the clock had passed them. */
    final List<Long> late = new ArrayList<>();

    final List<Progress.Loss> losses = new ArrayList<>();
    final ReaderProgress reader;

    TickClock clock = new TickClock(IDLE_AFTER);
    long wall = 1_800_000_000_000L;
    String topicId = "first";

    private final Map<Integer, List<Written>> logs = new TreeMap<>();
    private final Map<Integer, PartitionProgress> assigned = new TreeMap<>();
    private final int topics;

    /** So many partitions of one topic. */
    Desk(long lateness, int partitions) {
        this(List.of(lateness));
        IntStream.range(0, partitions).forEach(this::create);
        discover();
    }

    /** Topics with these latenesses, and no partitions yet. */
    Desk(List<Long> lateness) {
        topics = lateness.size();
        reader = new ReaderProgress(
                new ReaderProgress.Settings(lateness, MAX_AHEAD, false, 1_000, 1_000, lateness.size()));
    }

    void create(int rank) {
        logs.put(rank, new ArrayList<>());
    }

    /** Hands the reader the partitions that it does not have. */
    void discover() {
        logs.keySet()
                .forEach(rank -> assigned.computeIfAbsent(rank, key -> reader.assign(rank, new Bookmark(null, 0))));
    }

    void remake(int partitions) {
        topicId = "second";
        logs.clear();
        IntStream.range(0, partitions).forEach(this::create);
    }

    PartitionProgress partition(int rank) {
        return assigned.get(rank);
    }

    /** Whether a real reader would pause the partition. This one reads on. */
    boolean isPaused(int rank) {
        return reader.isToPause(partition(rank), clock.pacing());
    }

    void write(int rank, long ts) {
        write(rank, ts, wall);
    }

    void write(int rank, long ts, long stamp) {
        logs.get(rank).add(new Written(ts, stamp));
    }

    /** Lets time pass with the reader at work. */
    void run(long millis) {
        run(millis, () -> {});
    }

    /** The same, with something that happens every 10 ms. */
    void run(long millis, Runnable each) {
        for (long end = wall + millis; wall < end; wall += STEP_MS) {
            each.run();
            read(Integer.MAX_VALUE);
        }
    }

    /** Lets time pass with the reader stopped. */
    void freeze(long millis, Runnable each) {
        for (long end = wall + millis; wall < end; wall += STEP_MS) {
            each.run();
        }
    }

    /** Surveys the broker, reads up to so many records of each partition, and reports. */
    void read(int most) {
        Map<Integer, Long> ends = new HashMap<>();
        logs.forEach((rank, log) -> ends.put(rank, (long) log.size()));
        List<Survey.Shape> shapes = IntStream.range(0, topics)
                .mapToObj(topic -> new Survey.Shape(topicId, (int) logs.keySet().stream()
                        .filter(rank -> Ranks.topic(rank) == topic)
                        .count()))
                .toList();
        reader.survey(new Survey(wall, wall, shapes, ends));
        assigned.values().stream().filter(PartitionProgress::isReadable).forEach(partition -> read(partition, most));
        reader.update(wall);
        Progress progress = reader.report(wall);
        if (!progress.loss().ranks().isEmpty()) {
            losses.add(progress.loss());
        }
        clock.update(progress);
    }

    private void read(PartitionProgress partition, int most) {
        partition.follow(clock.time());
        List<Written> log = logs.get(partition.rank());
        int from = (int) Math.max(0, partition.bookmark().offset());
        int to = (int) Math.min(log.size(), (long) from + most);
        for (Written written : log.subList(from, to)) {
            partition.tick(written.ts(), wall);
            partition.record(written.stamp(), 1, written.ts(), wall);
            if (written.ts() <= clock.time()) {
                late.add(written.ts());
            }
        }
        partition.readTo(to);
    }
}
