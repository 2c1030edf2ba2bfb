package io.polyband.filter;

import static java.util.Objects.requireNonNull;

import io.polyband.family.Family;
import io.polyband.family.RowChange;
import io.polyband.family.TickPatterns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of families from ticks among one filter's items. An item's name gives its rows and their shards, so
 * no planner hears of them. Nothing is saved for a row, as it follows from the time of its item's last tick.
 *
 * <p>Not thread-safe.
 */
public final class Census {
    /** Lanes fill unevenly. */
    private static final double SPARE = 1.2;

    private static final int LEAST_ROOM = 64;

    /** No family has this signature. */
    private static final String ANY = "";

    private static final String MISSED =
            "ticks were lost (deleted unread, or dropped), so a row may be missing until forget-after has passed";

    /** The way to the shards. */
    public interface Shards {
        int count();

        int of(String instance);

        /** Has the item stated to a shard, however often it is asked, until it has been unsubscribed as often. */
        void subscribe(String item, int shard);

        void unsubscribe(String item, int shard);

        int subscriptions(String item);

        void send(int shard, RowChange row);
    }

    /** A family as the filter sees it. */
    public record Roll(int number, TickPatterns patterns, long forgetAfter, boolean needsAllRows) {
        public static Roll of(int number, Family family) {
            return new Roll(number, new TickPatterns(family), family.from().forgetAfter(), family.needsAllRows());
        }
    }

    private static final class Open {
        final Roll roll;
        final Shards shards;
        final long room;
        long missedUntil = Long.MIN_VALUE;
        boolean doubted;

        Open(Roll roll, Shards shards, long room) {
            this.roll = roll;
            this.shards = shards;
            this.room = room;
        }

        long after(long ts) {
            return Math.max(ts, 0) >= Filter.NEVER - roll.forgetAfter() ? Filter.NEVER : ts + roll.forgetAfter();
        }
    }

    /** An item's part in one family, in a chain with its others. */
    static final class Member {
        private final Open family;
        private final boolean showsRow;
        private @Nullable Member next;
        private boolean alive;

        private Member(Open family, boolean showsRow, @Nullable Member next) {
            this.family = family;
            this.showsRow = showsRow;
            this.next = next;
        }
    }

    private final Filter filter;
    private final Collection<HeldItem> items;
    private final List<Open> families = new ArrayList<>();
    /** By signature, what the families of the last run have missed, until this run has opened its own. */
    private final Map<String, Long> saved = new HashMap<>();

    /** What a family has missed that is yet to be added. */
    private long missedByAny = Long.MIN_VALUE;

    private int members;

    /** No row ends, and no doubt, before this time. */
    private long nextExpiry = Filter.NEVER;

    Census(Filter filter, Collection<HeldItem> items) {
        this.filter = filter;
        this.items = items;
    }

    /** Opens a family just after the clock, in one of so many lanes. */
    public void open(Roll roll, Shards shards, int lanes) {
        Open family = new Open(
                roll, shards, LEAST_ROOM + (long) (SPARE * roll.patterns().capacity() / lanes));
        FilterTimes times = filter.times();
        miss(
                family,
                times.missed().getOrDefault(roll.patterns().signature(), Math.max(times.droppedUntil(), missedByAny)));
        families.add(family);
        for (HeldItem item : List.copyOf(items)) {
            enrol(item, family);
            if (item.hasTicked()) {
                join(item, filter.clock() + 1, false);
            }
        }
    }

    /** Closes a family, if it is one from ticks. Its rows end with it, so no shard need hear of them. */
    public void close(int number) {
        for (Open family : List.copyOf(families)) {
            if (family.roll.number() == number) {
                families.remove(family);
                List.copyOf(items).forEach(item -> strike(item, family::equals));
            }
        }
    }

    /** Lets go of what was saved for families that have not been opened again. */
    public void forgetSaved() {
        saved.clear();
    }

    void restore(Map<String, Long> missed) {
        saved.putAll(missed);
        missedByAny = Math.max(filter.times().lostUntil(), missed.getOrDefault(ANY, Long.MIN_VALUE));
        saved.remove(ANY);
    }

    /** Whether families that were saved have yet to be opened again. Any item may be one of theirs. */
    boolean awaitsFamilies() {
        return !saved.isEmpty();
    }

    Map<String, Long> missed() {
        Map<String, Long> missed = new HashMap<>(saved);
        families.forEach(family -> missed.put(family.roll.patterns().signature(), family.missedUntil));
        if (missedByAny != Long.MIN_VALUE) {
            missed.put(ANY, missedByAny);
        }
        return missed;
    }

    boolean wants(String item) {
        return !families.isEmpty()
                && families.stream()
                        .anyMatch(family -> !family.roll.patterns().fits(item).isEmpty());
    }

    boolean hasRoom() {
        return members < families.stream().mapToLong(family -> family.room).sum();
    }

    long missedUntil() {
        return families.stream().mapToLong(family -> family.missedUntil).max().orElse(Long.MIN_VALUE);
    }

    /** Notes that a tick up to this time may have shown a row that is not known. */
    void miss(long until) {
        missedByAny = Math.max(missedByAny, until);
        saved.replaceAll((signature, before) -> Math.max(before, until));
        families.forEach(family -> miss(family, until));
    }

    void enrol(HeldItem item) {
        families.forEach(family -> enrol(item, family));
    }

    /** Starts the rows that an item's latest tick shows. */
    void join(HeldItem item, long at, boolean late) {
        for (Member member = item.member; member != null; member = member.next) {
            // A row that ends just after the clock has yet to be removed.
            if (!member.alive && member.showsRow && member.family.after(item.ts) >= at) {
                change(item, member, at, late);
                nextExpiry = Math.min(nextExpiry, member.family.after(item.ts));
            }
        }
    }

    /** Ends the item's rows that have not been shown for too long by {@code now}. */
    void expire(HeldItem item, long now) {
        for (Member member = item.member; member != null; member = member.next) {
            if (member.alive && member.family.after(item.ts) <= now) {
                change(item, member, member.family.after(item.ts), false);
            }
        }
    }

    /** Ends all that is due by the clock. Of the items whose rows have all ended, it keeps about {@code room}. */
    void expire(int room) {
        long now = filter.clock();
        if (now < nextExpiry) {
            return;
        }
        nextExpiry = Filter.NEVER;
        families.forEach(family -> endDoubt(family, now));
        List<HeldItem> forgotten = new ArrayList<>();
        for (HeldItem item : items) {
            expire(item, now);
            boolean needed = item.member == null || !item.waiting.isEmpty() || !item.hasTicked();
            for (Member member = item.member; member != null; member = member.next) {
                needed |= member.alive || !member.showsRow;
                nextExpiry = member.alive ? Math.min(nextExpiry, member.family.after(item.ts)) : nextExpiry;
            }
            if (!needed) {
                forgotten.add(item);
            }
        }
        if (forgotten.size() > room) {
            forgotten.sort(Comparator.comparingLong(item -> item.ts));
            forgotten.subList(0, forgotten.size() - room / 2).forEach(this::evict);
        }
    }

    private void evict(HeldItem item) {
        int own = 0;
        for (Member member = item.member; member != null; member = member.next) {
            own += shardsOf(item, member.family).length;
        }
        if (own == requireNonNull(item.member).family.shards.subscriptions(item.name)) {
            for (Member member = item.member; member != null; member = member.next) {
                // A late tick of the item may be older than the one that is let go.
                member.family.missedUntil = Math.max(member.family.missedUntil, item.ts);
            }
            filter.evict(item);
            strike(item, family -> true);
        }
    }

    private void enrol(HeldItem item, Open family) {
        List<TickPatterns.Fit> fits = family.roll.patterns().fits(item.name);
        if (!fits.isEmpty()) {
            members += item.member == null ? 1 : 0;
            item.member = new Member(family, fits.stream().anyMatch(fit -> fit.cells() != null), item.member);
            fits.stream()
                    .flatMapToInt(fit -> shardsOf(fit, family))
                    .forEach(shard -> family.shards.subscribe(item.name, shard));
        }
    }

    private void strike(HeldItem item, Predicate<Open> from) {
        Member chain = item.member;
        members -= chain == null ? 0 : 1;
        item.member = null;
        while (chain != null) {
            Member member = chain;
            chain = chain.next;
            if (from.test(member.family)) {
                IntStream.of(shardsOf(item, member.family))
                        .forEach(shard -> member.family.shards.unsubscribe(item.name, shard));
            } else {
                member.next = item.member;
                item.member = member;
            }
        }
        members += item.member == null ? 0 : 1;
    }

    private void change(HeldItem item, Member member, long ts, boolean late) {
        member.alive = !member.alive;
        Open family = member.family;
        for (TickPatterns.Fit fit : family.roll.patterns().fits(item.name)) {
            if (fit.cells() != null) {
                family.shards.send(
                        family.shards.of(requireNonNull(fit.instance())),
                        new RowChange(
                                family.roll.number(),
                                ts,
                                member.alive,
                                fit.cells(),
                                family.roll.patterns().faultOf(fit.cells()),
                                late));
            }
        }
    }

    private void miss(Open family, long until) {
        family.missedUntil = Math.max(family.missedUntil, until);
        if (until != Long.MIN_VALUE
                && family.roll.needsAllRows()
                && !family.doubted
                && family.after(until) > filter.clock() + 1) {
            doubt(family, filter.clock() + 1);
            nextExpiry = Math.min(nextExpiry, family.after(until));
        }
    }

    private void endDoubt(Open family, long now) {
        if (family.doubted && family.after(family.missedUntil) <= now) {
            doubt(family, family.after(family.missedUntil));
        }
        nextExpiry = family.doubted ? Math.min(nextExpiry, family.after(family.missedUntil)) : nextExpiry;
    }

    private static void doubt(Open family, long ts) {
        family.doubted = !family.doubted;
        for (int shard = 0; shard < family.shards.count(); shard++) {
            family.shards.send(shard, RowChange.doubt(family.roll.number(), ts, family.doubted, MISSED));
        }
    }

    private static int[] shardsOf(HeldItem item, Open family) {
        return family.roll.patterns().fits(item.name).stream()
                .flatMapToInt(fit -> shardsOf(fit, family))
                .toArray();
    }

    private static IntStream shardsOf(TickPatterns.Fit fit, Open family) {
        return fit.instance() == null
                ? IntStream.range(0, family.shards.count())
                : IntStream.of(family.shards.of(fit.instance()));
    }
}
