package io.polyband.benchmark.soak;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Ranks;
import io.polyband.clock.Survey;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Standing;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Tick;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The topics of one simulation, and the true wall clock. */
final class MadeUpKafka {

    /** One partition. Retention has deleted the ticks before {@code start}. */
    static final class Log {
        final List<Written> ticks = new ArrayList<>();
        int start;
    }

    final List<Written> everyTick = new ArrayList<>();
    final List<QueryChange> queries = new ArrayList<>();
    final List<BandRecord> bands = new ArrayList<>();
    final List<Result> results = new ArrayList<>();
    long now = 1_800_000_000_000L;

    private final List<List<Log>> topics = new ArrayList<>();
    private final int[] generations;

    /** The partitions that a run without state has yet to read for the first time. */
    private final Set<Integer> unopened = new HashSet<>();

    /** By run, the latest time that its statistics have shown. */
    private final Map<Long, Long> announced = new HashMap<>();

    MadeUpKafka(int topicCount, Dice dice) {
        generations = new int[topicCount + 1];
        for (int topic = 0; topic <= topicCount; topic++) {
            topics.add(new ArrayList<>());
            remake(topic, topic == topicCount ? 1 : (int) dice.between(1, 4));
        }
        unopened.addAll(ranks());
    }

    void addPartition(int topic) {
        topics.get(topic).add(new Log());
    }

    void remake(int topic, int partitions) {
        generations[topic]++;
        topics.get(topic).clear();
        IntStream.range(0, partitions).forEach(partition -> addPartition(topic));
    }

    List<Survey.Shape> shapes() {
        return IntStream.range(0, topics.size()).mapToObj(this::shape).toList();
    }

    Survey.Shape shape(int topic) {
        return new Survey.Shape(
                Integer.toString(generations[topic]), topics.get(topic).size());
    }

    List<Integer> ranks() {
        List<Integer> ranks = new ArrayList<>();
        for (int topic = 0; topic < topics.size(); topic++) {
            for (int partition = 0; partition < topics.get(topic).size(); partition++) {
                ranks.add(Ranks.of(topic, partition));
            }
        }
        return ranks;
    }

    /** Whether a bookmark is of the partition as it is now, and not of one that has since been made anew. */
    boolean isCurrent(int rank, Bookmark bookmark) {
        return shape(Ranks.topic(rank)).id().equals(bookmark.topicId());
    }

    Log log(int rank) {
        return topics.get(Ranks.topic(rank)).get(Ranks.partition(rank));
    }

    void write(Tick tick, int rank, long stamp, boolean punctual) {
        Written written = new Written(tick, null, rank, everyTick.size(), stamp, punctual);
        write(written);
    }

    void write(Written written) {
        everyTick.add(written);
        log(written.rank).ticks.add(written);
    }

    /** The table's one partition. Its topic is the last. */
    int tableRank() {
        return Ranks.of(topics.size() - 1, 0);
    }

    List<Integer> tickRanks() {
        return ranks().stream().filter(rank -> rank != tableRank()).toList();
    }

    /** Forgets what became of the ticks that a run from this checkpoint will read again. */
    void rewind(Checkpoint to) {
        unopened.clear();
        if (to.time == TickClock.NONE && to.bookmarks.values().stream().allMatch(bookmark -> bookmark.offset() < 0)) {
            everyTick.forEach(Written::precedeStart);
        }
        for (int rank : ranks()) {
            Bookmark bookmark = to.bookmarks.get(rank);
            long offset = bookmark != null && isCurrent(rank, bookmark) ? Math.max(0, bookmark.offset()) : 0;
            log(rank).ticks.stream().skip(offset).forEach(Written::unread);
            if (to.time == TickClock.NONE && (bookmark == null || bookmark.offset() < 0)) {
                unopened.add(rank);
            }
        }
    }

    /** A run without state starts at whatever is the oldest record when it first reads a partition. */
    void open(int rank) {
        if (unopened.remove(rank)) {
            log(rank).ticks.subList(0, log(rank).start).forEach(Written::precedeStart);
        }
    }

    /** Makes a result readable. */
    void publish(Result result) {
        long horizon = announced.getOrDefault(result.run(), TickClock.NONE);
        if (result.ts() <= horizon) {
            throw new Broken("the statistics showed " + horizon + " before this could be read: " + result);
        }
        results.add(result);
    }

    /** Makes a record of statistics readable. */
    void announce(Standing standing) {
        announced.put(standing.run(), standing.time());
    }
}
