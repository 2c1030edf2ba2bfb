package io.polyband.cli.audit;

import io.polyband.record.DeadLetter;
import io.polyband.sort.EntryFormat;
import io.polyband.sort.ExternalSort;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records that the job set aside as further ahead than {@code ticks.max-ahead}. Only its dead letters can tell
 * which they are, since their time may have come by now. One wrong clock can make millions, so they are kept on disk.
 */
final class FutureRecords implements TopicReader.Visitor, AutoCloseable {
    /** What the dead letters say of a record. */
    enum Fate {
        TAKEN,
        REFUSED,
        /** An earlier run refused it. A later one may have read it again when its time had come. */
        REFUSED_EARLIER
    }

    /** Its key is even, and one more marks a letter of an earlier run. */
    private record Place(int topic, int partition, long offset) {
        long key() {
            return ((long) topic << TOPIC_SHIFT) + ((long) partition << PARTITION_SHIFT) + 2 * offset;
        }
    }

    /** Leaves room for 1,024 topics of 8,192 partitions of 500,000 million records. */
    private static final int TOPIC_SHIFT = 53;

    private static final int PARTITION_SHIFT = 40;

    private final ExternalSort<Long> sorted = new ExternalSort<>(new Format());
    private final List<String> topics;
    private final long newestRun;
    private @Nullable Long next = Long.MIN_VALUE;

    /** For the ticks of these topics, in the order in which they will be read. A run's number is its time of starting. */
    FutureRecords(List<String> topics, long newestRun) {
        this.newestRun = newestRun;
        this.topics = topics;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
        DeadLetter.read(record.value())
                .filter(letter -> letter.reason().contains("max-ahead")
                        && !letter.reason().contains("ticks.max-behind")
                        && topics.contains(letter.topic()))
                .ifPresent(letter ->
                        sorted.add(new Place(topics.indexOf(letter.topic()), letter.partition(), letter.offset()).key()
                                + (record.timestamp() < newestRun ? 1 : 0)));
    }

    /** Ask in the order of topics, partitions and offsets. */
    Fate fateOf(ConsumerRecord<byte[], byte[]> record) {
        if (next == null) {
            return Fate.TAKEN;
        }
        long key = new Place(topics.indexOf(record.topic()), record.partition(), record.offset()).key();
        while (next != null && next < key) {
            next = sorted.next();
        }
        return next == null || next > key + 1 ? Fate.TAKEN : next == key ? Fate.REFUSED : Fate.REFUSED_EARLIER;
    }

    @Override
    public void close() {
        sorted.close();
    }

    private static final class Format implements EntryFormat<Long> {
        @Override
        public long key(Long entry) {
            return entry;
        }

        @Override
        public void write(Long entry, Bytes out) {
            out.next(Long.BYTES).putLong(entry);
        }

        @Override
        public Long read(Bytes in) {
            return in.next(Long.BYTES).getLong();
        }
    }
}
