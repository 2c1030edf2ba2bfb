package io.polyband.cli.audit;

import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;

/**
 * From when each item's ticks on one topic are all there. The times of deleted ticks cannot be read, so they are taken
 * to be no later than the next tick of their partition that came on time, plus the topic's lateness. An item that is
 * always on its key's partition is touched by that partition's losses only, and any other by those of all.
 */
final class TopicLosses {
    private static final long NO_LOSS = Long.MIN_VALUE;
    private static final long UNBOUNDED = Long.MAX_VALUE;
    private static final int UNSEEN = -1;
    private static final int SCATTERED = -2;

    private final long lateness;

    /** For each partition, the latest time that a deleted tick may have had. */
    private final long[] lostUpTo;

    /** For each item, its one partition. */
    private final int[] homes;

    private boolean awaitsTickOnTime;

    TopicLosses(int partitions, int items, long lateness) {
        this.lateness = lateness;
        lostUpTo = new long[partitions];
        homes = new int[items];
        Arrays.fill(lostUpTo, NO_LOSS);
        Arrays.fill(homes, UNSEEN);
    }

    /** Notes that records are gone before the next that will be read from a partition. */
    void gap(int partition) {
        lostUpTo[partition] = UNBOUNDED;
    }

    /** Takes each tick, one partition after another. {@code item} is negative for an item that no query reads. */
    void tick(ConsumerRecord<byte[], byte[]> record, int item, long ts, boolean late) {
        int partition = record.partition();
        if (lostUpTo[partition] == UNBOUNDED) {
            lostUpTo[partition] = ts + lateness;
            awaitsTickOnTime = late;
        } else if (awaitsTickOnTime && lostUpTo[partition] != NO_LOSS) {
            lostUpTo[partition] = late ? lostUpTo[partition] : Math.max(lostUpTo[partition], ts + lateness);
            awaitsTickOnTime = late;
        }
        if (item >= 0 && homes[item] != SCATTERED) {
            boolean atHome = (homes[item] == UNSEEN || homes[item] == partition) && isWhereItsKeyBelongs(record);
            homes[item] = atHome ? partition : SCATTERED;
        }
    }

    boolean isWhole() {
        return Arrays.stream(lostUpTo).allMatch(ts -> ts == NO_LOSS);
    }

    /** Raises each item's time from which none of its ticks can be hidden by a deleted one. */
    void raise(long[] certainFrom) {
        // Retention cuts a topic's partitions at about one time, so those that it emptied go by the others.
        long latest =
                Arrays.stream(lostUpTo).filter(ts -> ts != UNBOUNDED).max().orElse(NO_LOSS);
        long ofScattered = isWhole() ? NO_LOSS : latest == NO_LOSS ? UNBOUNDED : latest + 1;
        for (int item = 0; item < homes.length; item++) {
            if (homes[item] != UNSEEN) {
                certainFrom[item] =
                        Math.max(certainFrom[item], homes[item] == SCATTERED ? ofScattered : lostUpTo[homes[item]]);
            }
        }
    }

    private boolean isWhereItsKeyBelongs(ConsumerRecord<byte[], byte[]> record) {
        return lostUpTo.length == 1
                || (record.key() != null
                        && Utils.toPositive(Utils.murmur2(record.key())) % lostUpTo.length == record.partition());
    }
}
