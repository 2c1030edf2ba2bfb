package io.polyband.filter;

import io.polyband.item.ItemState;
import io.polyband.time.Hours;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** All that a {@link Filter} knows of one item. */
final class HeldItem {
    final String name;
    final ItemFilter filter;
    final WaitingTicks waiting;

    /** How long the item may be silent if its source does not filter; {@link Filter#NEVER} for no limit. */
    final long staleAfter;

    private final @Nullable Hours hours;

    /** The time, rank and time of validity of the latest tick that has taken effect. */
    long ts = Long.MIN_VALUE;

    int rank;
    long validFor;

    /** Whether its ticks have come through more than one partition. */
    boolean strewn;

    @Nullable
    Doubt doubt;

    /** The time of the latest statement; the next is never earlier. */
    long statedAt = Long.MIN_VALUE;

    boolean watched;
    /** Whether it has been stated as stale, for whatever reason, since its last good tick. */
    boolean stale;

    boolean changedSinceSnapshot;

    /** The families from ticks that read it. */
    Census.@Nullable Member member;

    HeldItem(String name, Silences silences, WaitingTicks waiting) {
        this.name = name;
        staleAfter = silences.limitOf(name);
        hours = silences.hoursOf(name);
        this.waiting = waiting;
        filter = new ItemFilter(name);
    }

    boolean hasTicked() {
        return ts != Long.MIN_VALUE;
    }

    /** Makes a tick the item's latest, which may end its doubt. A strewn item may have lost ticks up to {@code lostUntil}. */
    void take(long tickTs, int tickRank, long tickValidFor, long lostUntil) {
        strewn |= hasTicked() && tickRank != rank;
        ts = tickTs;
        rank = tickRank;
        validFor = tickValidFor;
        changedSinceSnapshot = true;
        if (doubt != null && ts > doubt.until()) {
            doubt = null;
        }
        if (strewn && ts <= lostUntil) {
            distrust(Statement.Kind.LOST, lostUntil);
        }
    }

    /** Whether a tick only repeats the statement in force, which then holds for as long as the tick says. */
    boolean renew(Tick tick) {
        boolean repeats = tick.filteredAtSource()
                && tick.ts() == ts
                && tick.validForMs() >= validFor
                && !stale
                && doubt == null
                && tick.band() == filter.sourceBand()
                && Double.compare(tick.value(), filter.latest()) == 0;
        if (repeats) {
            validFor = tick.validForMs();
            changedSinceSnapshot = true;
        }
        return repeats;
    }

    /** The time of its latest tick that has taken effect, or that waits and came through one of these partitions. */
    long newestTs(IntPredicate ranks) {
        return Math.max(ts, waiting.newestFrom(ranks));
    }

    /** Doubts the item until it has a tick after {@code until}. */
    void distrust(Statement.Kind why, long until) {
        doubt = new Doubt(why, doubt == null ? until : Math.max(until, doubt.until()));
        changedSinceSnapshot = true;
    }

    /** The first time at which the item has been silent for too long, unless it is stale or unread already. */
    long deadline() {
        long limit = validFor > 0 ? validFor : staleAfter;
        return limit == Filter.NEVER || stale || !watched || !hasTicked() || Math.max(ts, 0) >= Long.MAX_VALUE - limit
                ? Filter.NEVER
                : hours == null ? ts + limit + 1 : hours.after(ts, limit + 1);
    }

    /** An item as it was saved, with its band as of {@code ts}. */
    static HeldItem of(ItemSnapshot saved, Silences silences, long ts) {
        HeldItem item = new HeldItem(saved.item(), silences, new WaitingTicks(saved.waiting()));
        item.strewn = saved.strewn();
        item.doubt = saved.doubt();
        item.ts = saved.ts();
        item.rank = saved.rank();
        item.validFor = saved.validForMs();
        item.filter.hold(saved.value(), saved.sourceBand());
        item.filter.onBand(ts, saved.band());
        return item;
    }

    /** One whose first tick still waits for the clock shows that tick's time, so that it does not count as never seen. */
    ItemState state() {
        return hasTicked() || waiting.isEmpty()
                ? new ItemState(name, ts, filter.latest(), 0, 0, null, watched)
                : new ItemState(name, waiting.firstTs(), waiting.firstValue(), 0, 0, null, watched);
    }

    ItemSnapshot snapshot() {
        return new ItemSnapshot(
                name,
                ts,
                rank,
                filter.latest(),
                filter.sourceBand(),
                validFor,
                waiting.toArray(),
                strewn,
                doubt,
                filter.wanted());
    }
}
