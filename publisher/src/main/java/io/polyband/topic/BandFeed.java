package io.polyband.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.feed.BandRecord;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;

/**
 * Follows the bands topic on a thread of its own. Bands only save messages, so nothing that happens to the topic is an
 * error here: what cannot be read is skipped, and a failure is logged and waited out.
 */
public final class BandFeed implements AutoCloseable {
    private static final String WARNING = "Cannot read bands, so more ticks are sent than needed.";

    /**
     * For this long after a band, one of a lower order is a straggler. Later it is taken, so that a solver whose clock
     * was wrong cannot pin an item's band.
     */
    private static final long STRAGGLER_NANOS = Duration.ofSeconds(5).toNanos();

    private record Seen(long order, long at) {}

    private final Set<String> items;
    private final Consumer<List<BandRecord>> out;

    /** Oldest first, and only as old as matters, so that a topic full of made-up items cannot fill the heap. */
    private final Map<String, Seen> seen = new LinkedHashMap<>();

    private final Tail tail;

    private BandFeed(Follower follower, Set<String> items, Consumer<List<BandRecord>> out) {
        this.items = items;
        this.out = out;
        tail = Tail.start(follower, WARNING, this::read);
    }

    /**
     * Starts a feed that is {@linkplain Follower#frugal sparing with the network}.
     *
     * @param items the items whose bands are wanted; empty for all
     * @param fromStart whether to read the old bands. The job sends a band again to a source that shows it lacks it.
     * @param out called on the feed's thread, with bands in the order in which they were sent
     */
    public static BandFeed start(
            KafkaSettings kafka, String job, Set<String> items, boolean fromStart, Consumer<List<BandRecord>> out) {
        List<byte[]> keys = items.stream().map(item -> item.getBytes(UTF_8)).toList();
        BiPredicate<Integer, Integer> holdsAKey = (partition, count) -> keys.isEmpty()
                || keys.stream().anyMatch(key -> Utils.toPositive(Utils.murmur2(key)) % count == partition);
        return new BandFeed(Follower.frugal(kafka, Topic.BANDS.of(job), holdsAKey, fromStart), items, out);
    }

    /** Starts one of so many feeds that divide the topic's partitions among them, and so its items. */
    public static BandFeed startShare(
            KafkaSettings kafka, String job, int share, int shares, Consumer<List<BandRecord>> out) {
        return new BandFeed(
                Follower.of(kafka, Topic.BANDS.of(job), (partition, count) -> partition % shares == share),
                Set.of(),
                out);
    }

    @Override
    public void close() {
        tail.close();
    }

    private void read(List<ConsumerRecord<byte[], byte[]>> records) {
        Map<String, BandRecord> newest = new HashMap<>();
        records.stream()
                .flatMap(record -> BandRecord.read(record.value()).stream())
                .filter(band -> items.isEmpty() || items.contains(band.item()))
                .filter(this::isNewest)
                .forEachOrdered(band -> newest.put(band.item(), band));
        if (!newest.isEmpty()) {
            out.accept(newest.values().stream()
                    .sorted(Comparator.comparingLong(BandRecord::order))
                    .toList());
        }
    }

    private boolean isNewest(BandRecord band) {
        long now = System.nanoTime();
        for (Iterator<Seen> oldest = seen.values().iterator();
                oldest.hasNext() && now - oldest.next().at() >= STRAGGLER_NANOS; ) {
            oldest.remove();
        }
        Seen last = seen.get(band.item());
        if (last != null && band.order() <= last.order()) {
            return false;
        }
        seen.remove(band.item());
        // A band from the future must not keep out the ones that follow it.
        if (band.sentAt() <= System.currentTimeMillis()) {
            seen.put(band.item(), new Seen(band.order(), now));
        }
        return true;
    }
}
