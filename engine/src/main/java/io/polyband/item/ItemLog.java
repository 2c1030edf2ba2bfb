package io.polyband.item;

import io.polyband.input.Excerpt;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts one lane's late and refused ticks by item, and lists the items that have changed. The more items there are, the more
 * rarely they are listed, so a job's list stays a small part of its traffic. Not thread-safe.
 */
public final class ItemLog {
    private static final long MS_PER_ITEM = 50;
    private static final long SHORTEST_PAUSE_MS = 1_000;
    private static final long LONGEST_PAUSE_MS = 60_000;

    /** A feed of made-up names must not fill the heap. */
    private static final int MOST_UNKNOWN = 256;

    private static final int LONGEST_REASON = 200;

    private record Trouble(
            long late, long refused, @Nullable String refusal) {}

    private final Map<String, Trouble> troubles = new HashMap<>();
    private Map<String, ItemState> listed = new HashMap<>();
    private long listedAt;

    public void countLate(String item) {
        count(item, new Trouble(1, 0, null));
    }

    public void countRefused(String item, String reason) {
        count(item, new Trouble(0, 1, Excerpt.of(reason, LONGEST_REASON)));
    }

    /** Whether it is time to list this lane, which is one of so many in its subtask. */
    public boolean isDue(long now, int lanes) {
        long pause = Math.min(LONGEST_PAUSE_MS, MS_PER_ITEM * listed.size() * lanes);
        return Math.abs(now - listedAt) >= Math.max(SHORTEST_PAUSE_MS, pause);
    }

    /**
     * Lists the items that the filter holds, and those with troubles.
     *
     * @param changed takes the state of each item that has changed, before and after; null where it was or is not listed
     */
    public void list(Stream<ItemState> held, long now, BiConsumer<@Nullable ItemState, @Nullable ItemState> changed) {
        Map<String, ItemState> states = new HashMap<>();
        held.forEach(state -> states.put(state.item(), state));
        troubles.forEach((item, trouble) -> {
            ItemState state = states.getOrDefault(item, ItemState.unseen(item, false));
            states.put(
                    item,
                    new ItemState(
                            item,
                            state.ts(),
                            state.value(),
                            trouble.late(),
                            trouble.refused(),
                            trouble.refusal(),
                            state.read()));
        });
        states.forEach((item, state) -> {
            ItemState before = listed.remove(item);
            if (!state.equals(before)) {
                changed.accept(before, state);
            }
        });
        listed.values().forEach(gone -> changed.accept(gone, null));
        listed = states;
        listedAt = now;
    }

    private void count(String item, Trouble more) {
        if (troubles.size() < MOST_UNKNOWN || troubles.containsKey(item) || listed.containsKey(item)) {
            troubles.merge(
                    item,
                    more,
                    (old, added) -> new Trouble(
                            old.late() + added.late(),
                            old.refused() + added.refused(),
                            added.refusal() == null ? old.refusal() : added.refusal()));
        }
    }
}
