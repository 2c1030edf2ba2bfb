package io.polyband.job.filter;

import static java.util.Objects.requireNonNull;

import io.polyband.item.Hinter;
import io.polyband.item.ItemLog;
import io.polyband.item.ItemState;
import io.polyband.job.sink.Outgoing;
import io.polyband.lane.LaneGroup;
import io.polyband.record.ItemRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists the items of a subtask's lanes, a few lanes at a time so that no tick waits long for it. For the task's thread. */
final class ItemLister {
    static final long EVERY_MS = 100;
    private static final int RECORDS_AT_ONCE = 1_000;

    private final LaneGroup group;
    private final Map<Integer, ItemLog> logs = new HashMap<>();
    private final Consumer<Outgoing> records;
    private final Consumer<ItemState> news;
    private int written;

    /** {@code news} takes the changes that may explain why an item has no tick. */
    ItemLister(LaneGroup group, Consumer<Outgoing> records, Consumer<ItemState> news) {
        this.group = group;
        this.records = records;
        this.news = news;
        group.lanes().forEach(lane -> logs.put(lane, new ItemLog()));
    }

    ItemLog log(int lane) {
        return requireNonNull(logs.get(lane));
    }

    void list(long now) {
        written = 0;
        group.openRun()
                .ifPresent(run -> logs.forEach((lane, log) -> {
                    if (written < RECORDS_AT_ONCE && log.isDue(now, logs.size())) {
                        log.list(group.filter(lane).states(), now, (before, after) -> changed(before, after, run));
                    }
                }));
    }

    private void changed(@Nullable ItemState before, @Nullable ItemState after, long run) {
        ItemState state =
                after != null ? after : ItemState.unseen(requireNonNull(before).item(), false);
        written++;
        records.accept(new Outgoing(state.item(), after == null ? null : new ItemRecord(after, run).toJson()));
        if (Hinter.cares(before, state)) {
            news.accept(state);
        }
    }
}
