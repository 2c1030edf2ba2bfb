package io.polyband.job.intake;

import io.polyband.clock.PartitionProgress;
import io.polyband.config.TableSettings;
import io.polyband.feed.TickDecoder;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.record.DeadLetter;
import io.polyband.schema.SchemaPending;
import io.polyband.source.RowDecoder;
import io.polyband.table.TableRow;
import io.polyband.topic.TickWriter;
import io.polyband.view.join.KeyedEvent;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Decodes one partition's records, and tells its progress of each tick. */
final class PartitionReader {

    /** Takes what a partition's records hold. */
    interface Output {
        /** {@code origin} is the tick's record if the filter may have to make a dead letter of it. */
        void tick(Tick tick, int rank, @Nullable RawRecord origin);

        void row(TableRow row);

        void event(KeyedEvent event);

        void unreadable(DeadLetter letter);

        /** Hears of an item in a record that is unreadable. */
        void refused(String item, String reason);
    }

    /** How a topic's records are read. Its partitions share this, and so the schemas that have been fetched. */
    record Decoders(TickDecoder ticks, @Nullable RowDecoder rows, EventFormat.@Nullable Decoder events) {
        private static final TickDecoder NO_TICKS = (key, value, timestamp, latest) -> List.of();

        static Decoders of(TickTopics topics, String topic) {
            if (topics.events() != null) {
                return new Decoders(NO_TICKS, null, topics.events().decoder());
            }
            TableSettings table = topics.table(topic);
            return table == null
                    ? new Decoders(topics.decoder(topic), null, null)
                    : new Decoders(NO_TICKS, new RowDecoder(table, topics.families()), null);
        }
    }

    /**
     * What came of a poll's records.
     *
     * @param heldAt the offset of the first that could not be read yet, or -1
     */
    record Outcome(int records, long bytes, long heldAt) {}

    final PartitionProgress progress;
    private final long maxAhead;
    private final long maxBehind;
    private final TickDecoder decoder;
    private final @Nullable TableSettings table;
    private final @Nullable RowDecoder rows;
    private final EventFormat.@Nullable Decoder events;
    private final int partition;
    private @Nullable SchemaPending awaited;

    PartitionReader(TickTopics topics, TopicPartition partition, Decoders decoders, PartitionProgress progress) {
        this.progress = progress;
        maxAhead = topics.ticks().maxAhead().toMillis();
        maxBehind = topics.ticks().maxBehind();
        this.partition = partition.partition();
        table = topics.table(partition.topic());
        rows = decoders.rows();
        events = decoders.events();
        decoder = decoders.ticks();
    }

    /** Whether the next record waits for a schema that is still being asked for. */
    boolean isHeld() {
        return awaited != null && !awaited.isOver();
    }

    /** Whether the next record has had to wait for a schema, and has not been read since. */
    boolean lacksSchema() {
        return awaited != null;
    }

    /** Says what a table makes of a partition that was made anew, or has lost records. */
    void lose(TableRow.Kind kind, Output out) {
        if (table != null) {
            out.row(TableRow.forAll(
                    table.id(), kind, TableRow.FROM_START, new TableRow.Origin(partition, null, false)));
        }
    }

    /** Reads up to the first record whose schema is not there yet. */
    Outcome read(List<ConsumerRecord<byte[], byte[]>> records, long now, Output out) {
        awaited = null;
        int count = 0;
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                if (events != null) {
                    readEvents(events, record, now, out);
                } else if (rows == null) {
                    readTicks(record, now, out);
                } else {
                    readRows(rows, record, now, out);
                }
            } catch (BadInputException e) {
                DeadLetter letter = DeadLetter.of(record, e.getMessage());
                out.unreadable(letter);
                decoder.itemsOf(record.key(), record.value()).forEach(item -> out.refused(item, letter.reason()));
            } catch (SchemaPending pending) {
                awaited = pending;
                return new Outcome(count, bytes, record.offset());
            }
            count++;
            bytes += Math.max(0, record.serializedValueSize()) + Math.max(0, record.serializedKeySize());
        }
        return new Outcome(count, bytes, -1);
    }

    private void readTicks(ConsumerRecord<byte[], byte[]> record, long now, Output out) {
        List<Tick> decoded = decoder.decode(record.key(), record.value(), record.timestamp(), now + maxAhead);
        if (decoded.size() == 1 && showsNoProgress(decoded.get(0), record)) {
            out.tick(decoded.get(0), progress.rank(), null);
            return;
        }
        RawRecord origin = null;
        for (int index = 0; index < decoded.size(); index++) {
            Tick tick = decoded.get(index);
            progress.tick(tick.ts(), now);
            // Only the filter knows the clock, but that is never ahead of the wall clock.
            boolean mayBeRefused = now - tick.ts() > maxBehind;
            origin = origin == null && mayBeRefused ? RawRecord.of(record) : origin;
            out.tick(tick, progress.rank(), mayBeRefused ? origin : null);
        }
        if (!decoded.isEmpty()) {
            progress.record(record.timestamp(), decoded.size(), decoded.get(0).ts(), now);
        }
    }

    private void readEvents(EventFormat.Decoder from, ConsumerRecord<byte[], byte[]> record, long now, Output out) {
        List<KeyedEvent> decoded = from.decode(record, now, now + maxAhead);
        for (KeyedEvent event : decoded) {
            progress.tick(event.ts(), now);
            out.event(event);
        }
        if (!decoded.isEmpty()) {
            progress.record(record.timestamp(), decoded.size(), decoded.get(0).ts(), now);
        }
    }

    /** Word that a source has gone, or that it is still there, takes effect wherever the clock is. */
    private static boolean showsNoProgress(Tick tick, ConsumerRecord<byte[], byte[]> record) {
        return tick.isGone() || (tick.filteredAtSource() && record.headers().lastHeader(TickWriter.RENEWAL) != null);
    }

    /** A row moves the clock as a tick does. One from the start has no time, and one that is far ahead just waits. */
    private void readRows(RowDecoder from, ConsumerRecord<byte[], byte[]> record, long now, Output out) {
        RowDecoder.Decoded decoded = from.decode(record);
        for (TableRow row : decoded.rows()) {
            out.row(row);
            if (row.ts() != TableRow.FROM_START && row.ts() <= now + maxAhead) {
                progress.tick(row.ts(), now);
                progress.record(record.timestamp(), 1, row.ts(), now);
            }
        }
        if (decoded.problem() != null) {
            out.unreadable(DeadLetter.of(record, decoded.problem()));
        }
    }
}
