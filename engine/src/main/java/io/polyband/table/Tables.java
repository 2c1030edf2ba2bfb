package io.polyband.table;

import static java.util.Objects.requireNonNull;

import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.query.Query;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some lanes of all tables, and the families that read them. A record takes effect only once its time may be published,
 * so a checkpoint never finds a row between here and its result. Not thread-safe.
 */
public final class Tables {
    /** Takes a family's change of a row, and the id of its instance; or null, if it concerns them all. */
    public interface Output {
        void accept(@Nullable String instance, RowChange row);
    }

    private final ToIntFunction<String> laneOf;
    private final Map<Integer, TableLane> lanes = new TreeMap<>();
    private final Map<Integer, Family> families = new LinkedHashMap<>();
    private final Output out;

    /** The tables' part in some lanes, given the lane of a row's {@linkplain TableRow#identity identity}. */
    public Tables(IntStream own, ToIntFunction<String> laneOf, Output out) {
        own.forEach(lane -> lanes.put(lane, new TableLane()));
        this.laneOf = laneOf;
        this.out = out;
    }

    /** Each lane, to restore it and to save it. */
    public Map<Integer, TableLane> lanes() {
        return Collections.unmodifiableMap(lanes);
    }

    /** Takes a record, unless it is for another's lane. */
    public void offer(TableRow record) {
        if (record.isForAllLanes()) {
            lanes.values().forEach(lane -> lane.offer(record));
            return;
        }
        TableLane lane = lanes.get(laneOf.applyAsInt(record.identity()));
        if (lane != null) {
            lane.offer(record);
        }
    }

    /** Takes the records of files, in time order. They replace what was saved, and those from before {@code from} are not late. */
    public void load(List<TableRow> records, long from) {
        records.forEach(record -> offer(
                record.ts() < from && record.origin().equals(TableRow.Origin.FILE)
                        ? record.heldUntil(TableRow.FROM_START)
                        : record));
    }

    /** Opens and closes families at {@code from}. One that opens is given every row that there is. */
    public void change(List<FamilyChange> changes, long from) {
        for (FamilyChange change : changes) {
            Query query = change.query();
            if (query == null) {
                families.remove(change.number());
            } else if (!requireNonNull(query.from()).isTicks()) {
                Family family = new Family(query);
                families.put(change.number(), family);
                lanes.values().stream()
                        .flatMap(lane -> lane.rowsOf(family.from().source()))
                        .forEach(row ->
                                send(family, Projection.of(row, family).change(change.number(), from, true, false)));
            }
        }
    }

    /** Lets the records up to {@code horizon} take effect, unless that is before {@code from} and results have begun. */
    public void advance(long from, long horizon) {
        if (horizon >= from || horizon == TableRow.FROM_START) {
            lanes.values().forEach(lane -> lane.advance(from, horizon, this::changed));
        }
    }

    /** The time of the first waiting record, or {@link Long#MAX_VALUE}. */
    public long next() {
        return lanes.values().stream().mapToLong(TableLane::next).min().orElse(Long.MAX_VALUE);
    }

    private void changed(@Nullable TableRow before, @Nullable TableRow after, long ts, boolean late) {
        String table = before != null ? before.table() : after != null ? after.table() : "";
        families.forEach((number, family) -> {
            if (family.from().source().equals(table)) {
                Projection old = before == null ? null : Projection.of(before, family);
                Projection fresh = after == null ? null : Projection.of(after, family);
                if (old != null && !old.equals(fresh)) {
                    send(family, old.change(number, ts, false, late));
                }
                if (fresh != null && !fresh.equals(old)) {
                    send(family, fresh.change(number, ts, true, late));
                }
            }
        });
    }

    private void send(Family family, RowChange row) {
        out.accept(row.isDoubt() ? null : family.idOf(row.cells()), row);
    }
}
