package io.polyband.job.intake;

import io.polyband.clock.PartitionProgress;
import io.polyband.config.TableSettings;
import io.polyband.feed.TickDecoder;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.record.DeadLetter;
import io.polyband.source.RowDecoder;
import io.polyband.table.TableRow;
import io.polyband.topic.TickWriter;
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

        void unreadable(DeadLetter letter);
    }

    final PartitionProgress progress;
    private final long maxAhead;
    private final long maxBehind;
    private final TickDecoder decoder;
    private final @Nullable TableSettings table;
    private final @Nullable RowDecoder rows;
    private final int partition;

    PartitionReader(TickTopics topics, TopicPartition partition, PartitionProgress progress) {
        this.progress = progress;
        maxAhead = topics.ticks().maxAhead().toMillis();
        maxBehind = topics.ticks().maxBehind();
        this.partition = partition.partition();
        table = topics.table(partition.topic());
        rows = table == null ? null : new RowDecoder(table, topics.families());
        decoder = table == null ? topics.decoder(partition.topic()) : (key, value, timestamp, latest) -> List.of();
    }

    /** Says what a table makes of a partition that was made anew, or has lost records. */
    void lose(TableRow.Kind kind, Output out) {
        if (table != null) {
            out.row(TableRow.forAll(
                    table.id(), kind, TableRow.FROM_START, new TableRow.Origin(partition, null, false)));
        }
    }

    /** Returns how many bytes the records had. */
    long read(List<ConsumerRecord<byte[], byte[]>> records, long now, Output out) {
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += Math.max(0, record.serializedValueSize()) + Math.max(0, record.serializedKeySize());
            if (rows != null) {
                readRows(rows, record, now, out);
                continue;
            }
            try {
                List<Tick> decoded = decoder.decode(record.key(), record.value(), record.timestamp(), now + maxAhead);
                if (decoded.size() == 1 && showsNoProgress(decoded.get(0), record)) {
                    out.tick(decoded.get(0), progress.rank(), null);
                    continue;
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
                    progress.record(
                            record.timestamp(), decoded.size(), decoded.get(0).ts(), now);
                }
            } catch (BadInputException e) {
                out.unreadable(DeadLetter.of(record, e.getMessage()));
            }
        }
        return bytes;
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
