package io.polyband.lane;

import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.delivery.Counts;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Cut;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.epoch.Flush;
import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.filter.Band;
import io.polyband.filter.Census;
import io.polyband.filter.Filter;
import io.polyband.filter.FilterSettings;
import io.polyband.filter.Silences;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.filter.TickOutcome;
import io.polyband.plan.Subscriptions;
import io.polyband.query.Query;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of one filter subtask. Ticks and bands are taken as they come. An epoch is taken once the batches on which
 * the clock relied have come, and the subscriptions of all planners. Not thread-safe.
 */
public final class LaneGroup {
    /** The merge only looks for bands that went astray, so it need not hear of every epoch. */
    private static final long STATED_EVERY_MS = 25;

    /**
     * What a group is set up with. Times are in milliseconds.
     *
     * @param room how many items each lane holds that no query reads
     */
    public record Settings(Lanes lanes, Silences staleAfter, int room, long maxBehind) {}

    /** Takes what an epoch has brought, and then hears that it is complete. */
    public interface Output {
        void say(long epoch, Statements statements);

        void show(Stated stated);

        void count(long epoch, Counts counts);

        void complete(long epoch);

        /** Hears each statement once, however many shards read it. */
        default void overhear(Statement statement) {}
    }

    private final Settings settings;
    private final Output out;
    private final BitSet own = new BitSet();
    private final @Nullable Filter[] filters;
    private final Router router = new Router();
    private final Deque<Cut> cuts = new ArrayDeque<>();
    private final EpochQueue<Subscriptions> subscriptions = new EpochQueue<>();

    /** By reader, how many more batches have come than the clock has relied on. It is negative while some are awaited. */
    private final Map<Integer, Integer> surplus = new HashMap<>();

    private boolean firstCutCounted;
    private long planned = Long.MIN_VALUE;
    private long run = Long.MAX_VALUE;
    private boolean opened;
    private long statedIn;

    // Since the last epoch.
    private long ticks;
    private long late;
    private long dropped;
    private long refreshes;
    private long notices;
    private long unused;

    /** The group of one of so many subtasks. */
    public LaneGroup(Settings settings, int subtask, int subtasks, Output out) {
        this.settings = settings;
        this.out = out;
        filters = new Filter[settings.lanes().count()];
        settings.lanes()
                .all()
                .filter(lane -> settings.lanes().subtask(lane, subtasks) == subtask)
                .forEach(own::set);
        FilterSettings each = new FilterSettings(settings.staleAfter(), settings.room(), settings.maxBehind());
        lanes().forEach(lane -> filters[lane] = new Filter(each, this::hear));
    }

    public IntStream lanes() {
        return own.stream();
    }

    /** The filter of one of these lanes, to restore it and to save it. */
    public Filter filter(int lane) {
        return Objects.requireNonNull(filters[lane]);
    }

    /** The run's number, once it is known which items its queries read. */
    public OptionalLong openRun() {
        return opened ? OptionalLong.of(run) : OptionalLong.empty();
    }

    /** Takes a tick of a batch, from the partition with this rank. */
    public TickOutcome offer(int lane, Tick tick, int rank) {
        if (tick.isGone()) {
            filter(lane).cutOff(tick.item(), tick.ts());
            return TickOutcome.ON_TIME;
        }
        TickOutcome outcome = filter(lane).offer(tick, rank);
        ticks += outcome == TickOutcome.TOO_FAR_BEHIND ? 0 : 1;
        late += outcome == TickOutcome.LATE ? 1 : 0;
        dropped += outcome == TickOutcome.DROPPED ? 1 : 0;
        return outcome;
    }

    /** Ends a reader's batch, with what it has found lost since its previous one. */
    public void endBatch(int lane, int reader, Progress.Loss loss) {
        filter(lane).lose(loss.ranks(), loss.until(), loss.utmost());
        surplus.merge(reader, 1, Integer::sum);
        takeEpochs();
    }

    /** Hands an item its band. Returns false if an earlier run chose it: for another time, and perhaps other queries. */
    public boolean apply(String item, Band band, long chosenIn) {
        if (chosenIn >= run) {
            Filter filter = filter(settings.lanes().of(item));
            filter.apply(item, band, filter.clock() + 1);
        }
        return chosenIn >= run;
    }

    public void accept(long epoch, Subscriptions changes) {
        subscriptions.add(epoch, changes);
    }

    public void accept(Cut cut) {
        cuts.add(cut);
        takeEpochs();
    }

    /** Hears that all subscriptions up to this epoch have come. */
    public void planned(long epoch) {
        planned = epoch;
        takeEpochs();
    }

    private void takeEpochs() {
        while (!cuts.isEmpty() && cuts.peek().epoch().number() <= planned && hasBatchesOf(cuts.peek())) {
            firstCutCounted = false;
            take(cuts.remove());
        }
    }

    private boolean hasBatchesOf(Cut first) {
        if (!firstCutCounted) {
            firstCutCounted = true;
            for (Flush flush : first.flushes()) {
                BitSet sentHere = BitSet.valueOf(flush.lanes());
                sentHere.and(own);
                surplus.merge(flush.reader(), -sentHere.cardinality(), Integer::sum);
            }
        }
        return surplus.values().stream().allMatch(batches -> batches >= 0);
    }

    private void take(Cut cut) {
        Epoch epoch = cut.epoch();
        run = epoch.run();
        List<Subscriptions> due = subscriptions.takeUpTo(epoch.number());
        due.forEach(changes -> changes.unbanded().forEach(filter(changes.lane())::dropBand));
        // In this order, an item that passes from one shard to another is stated throughout.
        Map<Integer, Census.Roll> rolls = new HashMap<>(0);
        due.forEach(changes -> subscribe(changes, rolls));
        due.forEach(this::unsubscribe);
        for (int lane = own.nextSetBit(0); lane >= 0; lane = own.nextSetBit(lane + 1)) {
            Filter filter = filter(lane);
            if (!opened && !epoch.opening()) {
                filter.forgetUnread();
                filter.census().forgetSaved();
            }
            unused += filter.takeUnusedTicks();
            filter.advance(epoch.time());
            if (epoch.resting() && epoch.time() != TickClock.NONE) {
                filter.expireAtRest(cut.timeByWall());
            }
        }
        opened = !epoch.opening();
        report(epoch);
    }

    private void subscribe(Subscriptions changes, Map<Integer, Census.Roll> rolls) {
        Wiring wiring = wiring(changes);
        changes.added().forEach(item -> wiring.subscribe(item, changes.shard()));
        for (FamilyChange change : changes.families()) {
            Query query = change.query();
            if (query != null) {
                Census.Roll roll =
                        rolls.computeIfAbsent(change.number(), number -> Census.Roll.of(number, new Family(query)));
                wiring.filter().census().open(roll, wiring, settings.lanes().count());
            }
        }
    }

    private void unsubscribe(Subscriptions changes) {
        Wiring wiring = wiring(changes);
        changes.removed().forEach(item -> wiring.unsubscribe(item, changes.shard()));
        changes.families().stream()
                .filter(change -> change.query() == null)
                .forEach(change -> wiring.filter().census().close(change.number()));
    }

    private Wiring wiring(Subscriptions changes) {
        return new Wiring(filter(changes.lane()), router, settings.lanes(), changes.shards());
    }

    private void hear(Statement statement) {
        refreshes += statement.isRefresh() ? 1 : 0;
        notices += statement.isRefresh() ? 0 : 1;
        router.route(statement);
        out.overhear(statement);
    }

    private void report(Epoch epoch) {
        router.takeStatements().forEach(statements -> out.say(epoch.number(), statements));
        if (epoch.number() - statedIn >= STATED_EVERY_MS) {
            statedIn = epoch.number();
            router.takeChanged().stream()
                    .collect(Collectors.groupingBy(
                            item -> settings.lanes().of(item.statement().item())))
                    .forEach((lane, items) -> out.show(new Stated(lane, run, items)));
        }
        Totals totals = new Totals(ticks, late, dropped, refreshes, notices, unused);
        boolean busy = epoch.resting() && surplus.values().stream().anyMatch(batches -> batches > 0);
        if (busy || !totals.equals(Totals.ZERO)) {
            out.count(epoch.number(), new Counts(totals, busy));
        }
        ticks = 0;
        late = 0;
        dropped = 0;
        refreshes = 0;
        notices = 0;
        unused = 0;
        out.complete(epoch.number());
    }
}
