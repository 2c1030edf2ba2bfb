package io.polyband.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.audit.Auditor;
import io.polyband.audit.ResultLedger;
import io.polyband.audit.ResultLedger.Arrival;
import io.polyband.coordinator.Result;
import io.polyband.record.ResultJson;
import io.polyband.sort.EntryFormat;
import io.polyband.sort.ExternalSort;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The results topic, put in time order on disk. Read the topic into it, and then give its results to an auditor. */
final class PublishedResults implements TopicReader.Visitor, AutoCloseable {
    /** A result as the topic holds it; or, without an arrival, the id of a query that is unchecked from then on. */
    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    private record Entry(long ts, @Nullable Arrival arrival, byte[] bytes) {}

    private final ExternalSort<Entry> sorted = new ExternalSort<>(new Format());
    private final ResultLedger ledger = new ResultLedger();
    private final ClockHistory clock;
    private final long to;
    private long writtenAt;
    private long earliest = Long.MAX_VALUE;
    private long read;
    private long unreadable;
    private long withoutDigest;
    private boolean tellsOfLoss;
    private @Nullable Entry next;

    /** Keeps the results up to the time {@code to}. */
    PublishedResults(ClockHistory clock, long to) {
        this.clock = clock;
        this.to = to;
    }

    @Override
    public long begin(TopicPartition partition, long firstOffset) {
        writtenAt = Long.MIN_VALUE;
        return firstOffset;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
        Result result = ResultJson.read(record.value()).orElse(null);
        if (result == null) {
            unreadable++;
            return;
        }
        writtenAt = Math.max(writtenAt, record.timestamp());
        Arrival arrival = new Arrival(writtenAt, read++);
        ledger.note(result, arrival);
        tellsOfLoss |= result.fault() != null && result.fault().reason().contains(Result.Fault.TICKS_LOST);
        earliest = Math.min(earliest, result.ts());
        clock.add(record.timestamp(), result.ts());
        if (result.ts() <= to) {
            withoutDigest += result.digest() == null && result.status() != Result.Status.REMOVED ? 1 : 0;
            sorted.add(new Entry(result.ts(), arrival, record.value()));
        }
    }

    /** Lets a query's last result be judged at its own time only. */
    void endWith(Result last) {
        sorted.add(new Entry(last.ts() + 1, null, last.query().getBytes(UTF_8)));
    }

    /** Hands over the standing results up to and including a time. */
    void giveUpTo(long ts, Auditor auditor, Runnable afterEach) {
        Entry entry = next == null ? sorted.next() : next;
        for (; entry != null && entry.ts() <= ts; entry = sorted.next()) {
            Arrival arrival = entry.arrival();
            if (arrival == null) {
                auditor.suspend(new String(entry.bytes(), UTF_8), entry.ts());
            } else {
                Result result = ResultJson.read(entry.bytes()).orElseThrow();
                if (ledger.stands(result, arrival)) {
                    auditor.accept(result, arrival.writtenAt());
                }
            }
            afterEach.run();
        }
        next = entry;
    }

    ResultLedger ledger() {
        return ledger;
    }

    /** The time of the earliest result. */
    long earliest() {
        return earliest;
    }

    /** Whether the job has said that ticks were lost. Nothing else shows that a topic was made anew. */
    boolean tellsOfLoss() {
        return tellsOfLoss;
    }

    long size() {
        return sorted.size();
    }

    long unreadable() {
        return unreadable;
    }

    long withoutDigest() {
        return withoutDigest;
    }

    @Override
    public void close() {
        sorted.close();
    }

    private static final class Format implements EntryFormat<Entry> {
        private static final int HEAD = 3 * Long.BYTES;
        private static final Arrival NONE = new Arrival(0, -1);

        @Override
        public long key(Entry entry) {
            return entry.ts();
        }

        @Override
        public void write(Entry entry, Bytes out) {
            Arrival arrival = Objects.requireNonNullElse(entry.arrival(), NONE);
            out.next(HEAD).putLong(entry.ts()).putLong(arrival.writtenAt()).putLong(arrival.sequence());
            out.putArray(entry.bytes());
        }

        @Override
        public Entry read(Bytes in) {
            ByteBuffer head = in.next(HEAD);
            long ts = head.getLong();
            Arrival arrival = new Arrival(head.getLong(), head.getLong());
            return new Entry(ts, arrival.equals(NONE) ? null : arrival, in.getArray());
        }

        @Override
        public int weight(Entry entry) {
            return EntryFormat.super.weight(entry) + entry.bytes().length;
        }
    }
}
