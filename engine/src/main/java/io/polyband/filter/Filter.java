package io.polyband.filter;

import io.polyband.filter.Statement.Kind;
import io.polyband.item.ItemState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Filters many items whose ticks arrive in any order. A tick waits until the clock has passed it, because a decision
 * taken early cannot be mended: if 100.5 at time 20 is suppressed before 103 at time 10 is seen, no later statement
 * makes the record true. Only the filter sees suppressed ticks, so it also detects staleness. It holds the latest value
 * of items that no query reads, so that a new query can start at once.
 *
 * <p>A suppressed tick costs one hash look-up and allocates nothing. Not thread-safe.
 */
public final class Filter {
    /** No time limit. */
    public static final long NEVER = Long.MAX_VALUE;

    private final FilterSettings settings;
    private final Consumer<Statement> out;
    private final Map<String, HeldItem> items = new HashMap<>();
    private final List<HeldItem> withWaitingTicks = new ArrayList<>();
    private final List<String> forgotten = new ArrayList<>();

    private final Census census = new Census(this, items.values());

    private int unwatched;
    private long unusedTicks;
    private long clock = Long.MIN_VALUE;
    private long droppedUntil = Long.MIN_VALUE;
    private long lostUntil = Long.MIN_VALUE;

    /** No item turns stale before this time. */
    private long nextDeadline = NEVER;

    public Filter(FilterSettings settings, Consumer<Statement> out) {
        this.settings = settings;
        this.out = out;
    }

    /**
     * Takes a tick. A late one takes effect just after the clock, if it is its item's newest.
     *
     * @param rank the tick's topic and partition, as a number that rises in their order
     */
    public TickOutcome offer(Tick tick, int rank) {
        HeldItem item = items.get(tick.item());
        if (tick.ts() <= clock && item != null && item.renew(tick)) {
            return TickOutcome.ON_TIME;
        }
        if (tick.ts() <= clock && clock - tick.ts() > settings.maxBehind()) {
            if (item != null) {
                distrust(item, Kind.BEHIND, from -> from == rank);
            }
            return TickOutcome.TOO_FAR_BEHIND;
        }
        item = item == null ? admit(tick) : item;
        unusedTicks += item == null || !item.watched ? 1 : 0;
        if (item == null) {
            return tick.ts() <= clock ? TickOutcome.LATE : TickOutcome.DROPPED;
        }
        item.changedSinceSnapshot = true;
        if (item.doubt != null && item.doubt.until() == tick.ts() && tick.ts() > droppedUntil) {
            // It came after the cause of the doubt, and takes the place of a tick that came before. A dropped
            // tick may have come through a partition that wins the tie.
            item.doubt = new Doubt(item.doubt.kind(), tick.ts() - 1);
        }
        if (tick.ts() > clock) {
            if (item.waiting.isEmpty()) {
                withWaitingTicks.add(item);
            }
            item.waiting.add(tick.ts(), tick.value(), tick.band(), tick.validForMs(), rank);
            return TickOutcome.ON_TIME;
        }
        if (tick.ts() > item.ts || (tick.ts() == item.ts && rank >= item.rank)) {
            item.take(tick.ts(), rank, tick.validForMs(), lostUntil);
            takeEffect(item, clock + 1, tick.value(), tick.band());
        }
        return TickOutcome.LATE;
    }

    /** Makes an item whose source has gone stale at once, until it has a tick after {@code until} and after all so far. */
    public void cutOff(String name, long until) {
        HeldItem item = items.get(name);
        if (item != null) {
            distrust(item, Kind.STALE, rank -> true);
            item.distrust(Kind.STALE, until);
        }
    }

    /**
     * Notes that ticks were deleted unread. Any item may have had one among them, so each is stale until it ticks again.
     * If it uses several partitions, that tick must be later than {@code until}.
     *
     * @param ranks the partitions in which a loss has just been found. Their waiting ticks came before it.
     * @param utmost no lost tick can be later. A partition that is empty or new does not show where its gap ends.
     */
    public void lose(Collection<Integer> ranks, long until, long utmost) {
        if (!ranks.isEmpty() || until > lostUntil) {
            census.miss(Math.max(clock + 1, Math.max(until, utmost)));
        }
        lostUntil = Math.max(lostUntil, until);
        if (!ranks.isEmpty()) {
            // An item that is not held may have had a tick among them too.
            droppedUntil = Math.max(droppedUntil, Math.max(clock, Long.MIN_VALUE + 1));
            items.values().forEach(item -> distrust(item, Kind.LOST, ranks::contains));
        }
    }

    /** Moves the clock, and decides on every tick that it has now passed. */
    public void advance(long newClock) {
        if (newClock <= clock) {
            return;
        }
        int kept = 0;
        for (int index = 0; index < withWaitingTicks.size(); index++) {
            HeldItem item = withWaitingTicks.get(index);
            release(item, newClock);
            if (!item.waiting.isEmpty()) {
                withWaitingTicks.set(kept++, item);
            }
        }
        withWaitingTicks.subList(kept, withWaitingTicks.size()).clear();
        expire(newClock, newClock);
        clock = newClock;
        census.expire(settings.maxUnwatched());
    }

    /** While the clock stands still for lack of ticks: turns stale, just after it, whatever would be by {@code now}. */
    public void expireAtRest(long now) {
        expire(now, clock + 1);
    }

    /**
     * Hands an item its band. Bands of items that have not ticked, or that no query reads, are ignored.
     *
     * @param ts the time from which a tighter band is stated: the earliest that the coordinator has not closed
     */
    public void apply(String name, Band band, long ts) {
        HeldItem item = items.get(name);
        if (item != null && item.watched) {
            item.changedSinceSnapshot = true;
            send(item, item.filter.onBand(Math.max(ts, item.statedAt), band));
        }
    }

    /**
     * Starts stating an item just after the clock, since a query now reads it. It is held and saved even without a tick, to
     * show that none of its ticks can have been dropped.
     */
    public void watch(String name) {
        HeldItem item = items.get(name);
        if (item == null) {
            item = hold(name, droppedUntil);
            item.changedSinceSnapshot = true;
        }
        if (!item.watched) {
            item.watched = true;
            unwatched--;
            restate(item);
        }
    }

    /** Stops stating an item just after the clock. */
    public void unwatch(String name) {
        HeldItem item = items.get(name);
        if (item != null && item.watched) {
            item.watched = false;
            item.changedSinceSnapshot = true;
            send(item, item.filter.withdraw(clock + 1));
            if (item.hasTicked() || !item.waiting.isEmpty()) {
                unwatched++;
            } else {
                forget(item);
            }
        }
    }

    /** How many ticks of items that no query reads have been taken or dropped since the last call. */
    public long takeUnusedTicks() {
        long count = unusedTicks;
        unusedTicks = 0;
        return count;
    }

    public long clock() {
        return clock;
    }

    public FilterTimes times() {
        return new FilterTimes(clock, droppedUntil, lostUntil, census.missed());
    }

    /** Finds the rows of families among these items. */
    public Census census() {
        return census;
    }

    /** Doubts an item until it has a tick after {@code until}, with no word of it before its next. */
    public void doubt(String name, long until) {
        HeldItem item = items.get(name);
        if (item != null) {
            item.distrust(Kind.LOST, until);
        }
    }

    /** Every item that it holds, as of the clock. */
    public Stream<ItemState> states() {
        return items.values().stream().map(HeldItem::state);
    }

    public boolean isWatched(String name) {
        HeldItem item = items.get(name);
        return item != null && item.watched;
    }

    /** Names each item that has been let go since the last call, and then hands over each that has changed. */
    public void snapshotChanges(Consumer<String> remove, Consumer<ItemSnapshot> store) {
        forgotten.forEach(remove);
        forgotten.clear();
        for (HeldItem item : items.values()) {
            if (item.changedSinceSnapshot) {
                item.changedSinceSnapshot = false;
                store.accept(item.snapshot());
            }
        }
    }

    /** Carries on from an earlier filter's {@link #times()}. */
    public void restore(FilterTimes times) {
        clock = times.clock();
        droppedUntil = times.droppedUntil();
        lostUntil = times.lostUntil();
        census.restore(times.missed());
    }

    /**
     * Takes an item back. Nothing is said of it until it is watched.
     *
     * @param unsaved whether the next snapshot is to hold it even if it does not change
     */
    public void restore(ItemSnapshot snapshot, boolean unsaved) {
        HeldItem item = HeldItem.of(snapshot, settings.staleAfter(), clock + 1);
        item.changedSinceSnapshot = unsaved;
        unwatched++;
        items.put(item.name, item);
        if (!item.waiting.isEmpty()) {
            withWaitingTicks.add(item);
        }
    }

    /** Takes an item's saved band away before it is watched, or tightens it to nothing if it is. */
    public void dropBand(String name) {
        HeldItem item = items.get(name);
        if (item != null && !item.filter.wanted().equals(Band.EXACT)) {
            item.changedSinceSnapshot = true;
            send(item, item.filter.onBand(Math.max(clock + 1, item.statedAt), Band.EXACT));
        }
    }

    /** After a restore, lets go of what was saved only for queries that have gone: bands, and items without a tick. */
    public void forgetUnread() {
        for (HeldItem item : List.copyOf(items.values())) {
            if (!item.watched) {
                dropBand(item.name);
                if (!item.hasTicked() && item.waiting.isEmpty()) {
                    unwatched--;
                    forget(item);
                }
            }
        }
    }

    /** Holds the item of a first tick, or drops the tick. */
    private @Nullable HeldItem admit(Tick tick) {
        boolean wanted = census.wants(tick.item());
        if (wanted ? census.hasRoom() : unwatched < settings.maxUnwatched() || census.awaitsFamilies()) {
            return hold(tick.item(), wanted ? Math.min(census.missedUntil(), droppedUntil) : droppedUntil);
        }
        droppedUntil = Math.max(droppedUntil, tick.ts());
        if (wanted) {
            census.miss(tick.ts());
        }
        return null;
    }

    /** Starts to hold an item whose ticks up to {@code missedUntil} may have been dropped. */
    private HeldItem hold(String name, long missedUntil) {
        HeldItem item = new HeldItem(name.intern(), settings.staleAfter(), new WaitingTicks());
        item.doubt = missedUntil == Long.MIN_VALUE ? null : new Doubt(Kind.LOST, missedUntil);
        unwatched++;
        items.put(item.name, item);
        census.enrol(item);
        return item;
    }

    /** Drops an item's value, and says so to whoever still reads it. The item is let go when it is no longer watched. */
    void evict(HeldItem item) {
        item.ts = Long.MIN_VALUE;
        item.filter.hold(Double.NaN, Double.NaN);
        send(item, item.filter.stale(Math.max(clock + 1, item.statedAt), Kind.LOST, false));
        droppedUntil = Math.max(droppedUntil, clock);
    }

    private void forget(HeldItem item) {
        items.remove(item.name);
        forgotten.add(item.name);
    }

    /** Makes an item stale until it has a tick that is newer than all that these partitions have brought of it. */
    private void distrust(HeldItem item, Kind why, IntPredicate ranks) {
        boolean isNews = item.doubt == null || item.doubt.kind() != why;
        item.distrust(why, item.newestTs(ranks));
        if (isNews && item.watched) {
            turnStale(item, clock + 1);
        }
    }

    private void release(HeldItem item, long until) {
        WaitingTicks waiting = item.waiting;
        while (!waiting.isEmpty() && waiting.firstTs() <= until) {
            long ts = waiting.firstTs();
            if (ts > nextDeadline && ts > item.deadline()) {
                turnStale(item, item.deadline());
            }
            if (item.member != null) {
                census.expire(item, ts - 1);
            }
            item.take(ts, waiting.firstRank(), waiting.firstValidFor(), lostUntil);
            takeEffect(item, ts, waiting.firstValue(), waiting.firstBand());
            waiting.removeFirst();
        }
    }

    private void takeEffect(HeldItem item, long at, double value, double band) {
        boolean late = at != item.ts;
        if (item.member != null) {
            census.join(item, at, late);
        }
        item.stale = item.doubt != null;
        if (!item.watched || item.doubt != null) {
            item.filter.hold(value, item.validFor > 0 ? band : Double.NaN);
            if (item.watched && item.doubt != null) {
                send(item, item.filter.stale(at, item.doubt.kind(), late));
            }
        } else if (item.validFor > 0) {
            send(item, item.filter.onFilteredValue(at, value, band, late));
        } else {
            send(item, item.filter.onValue(at, value, late));
        }
        nextDeadline = Math.min(nextDeadline, item.deadline());
    }

    private void restate(HeldItem item) {
        item.stale = false;
        if (item.deadline() <= clock || item.doubt != null) {
            turnStale(item, clock + 1);
        } else if (item.hasTicked()) {
            send(item, item.filter.restate(clock + 1));
            nextDeadline = Math.min(nextDeadline, item.deadline());
        }
    }

    private void expire(long now, long latestStamp) {
        if (now < nextDeadline) {
            return;
        }
        nextDeadline = NEVER;
        for (HeldItem item : items.values()) {
            if (item.deadline() <= now) {
                turnStale(item, Math.min(item.deadline(), latestStamp));
            }
            nextDeadline = Math.min(nextDeadline, item.deadline());
        }
    }

    private void turnStale(HeldItem item, long ts) {
        item.stale = true;
        Kind why = item.doubt == null ? Kind.STALE : item.doubt.kind();
        send(item, item.filter.stale(Math.max(ts, Math.max(clock + 1, item.statedAt)), why, false));
    }

    private void send(HeldItem item, @Nullable Statement statement) {
        if (statement != null) {
            item.statedAt = statement.ts();
            out.accept(statement);
        }
    }
}
