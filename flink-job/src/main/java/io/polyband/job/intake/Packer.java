package io.polyband.job.intake;

import static java.util.Objects.requireNonNull;

import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.epoch.Flush;
import io.polyband.filter.Tick;
import io.polyband.record.DeadLetter;
import io.polyband.table.TableRow;
import io.polyband.view.join.KeyedEvent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Packs one reader's ticks, or a view's events, into a batch for each lane. Not thread-safe. */
final class Packer implements PartitionReader.Output {
    private final TickTopics topics;
    private final int reader;
    private final TickBatch.Builder[] lanes;
    private final Map<Integer, EventBatch.Builder> eventLanes = new LinkedHashMap<>();
    private List<DeadLetter> unreadable = new ArrayList<>();
    private List<TableRow> rows = new ArrayList<>();
    private long lostUntil = TickClock.NONE;

    Packer(TickTopics topics, int reader) {
        this.topics = topics;
        this.reader = reader;
        lanes = new TickBatch.Builder[topics.lanes().count()];
        topics.lanes().all().forEach(lane -> lanes[lane] = new TickBatch.Builder(lane));
        if (topics.events() != null) {
            topics.lanes().all().forEach(lane -> eventLanes.put(lane, new EventBatch.Builder(lane)));
        }
    }

    @Override
    public void tick(Tick tick, int rank, @Nullable RawRecord origin) {
        lanes[topics.lanes().of(tick.item())].add(tick, rank, origin);
    }

    @Override
    public void event(KeyedEvent event) {
        requireNonNull(eventLanes.get(topics.lanes().of(event.key()))).add(event);
    }

    @Override
    public void row(TableRow row) {
        rows.add(row);
    }

    @Override
    public void unreadable(DeadLetter letter) {
        unreadable.add(letter);
    }

    @Override
    public void refused(String item, String reason) {
        lanes[topics.lanes().of(item)].add(new TickBatch.Refused(item, reason));
    }

    /** All that has come since the last call. A lane without ticks gets a batch only if all lanes must hear something. */
    Fetch pack(Progress progress, boolean onBacklog) {
        Progress.Loss loss = progress.loss();
        boolean toAll = !loss.ranks().isEmpty() || loss.until() != lostUntil;
        lostUntil = loss.until();
        List<TickBatch> batches = new ArrayList<>();
        BitSet sent = new BitSet();
        for (int lane = 0; lane < lanes.length; lane += topics.lanes().stride()) {
            if (toAll || !lanes[lane].isEmpty()) {
                batches.add(lanes[lane].build(reader, loss));
                sent.set(lane);
            }
        }
        Fetch fetch = new Fetch(
                batches,
                // A view's lanes keep their own clock, so each hears of all progress.
                eventLanes.values().stream()
                        .map(events -> events.build(progress))
                        .toList(),
                new ReaderReport(new Flush(reader, sent.toLongArray()), progress, onBacklog, rows),
                unreadable);
        rows = new ArrayList<>();
        unreadable = new ArrayList<>();
        return fetch;
    }
}
