package io.polyband.loop;

import static java.util.Objects.requireNonNull;

import io.polyband.band.BandMerge;
import io.polyband.band.Policy;
import io.polyband.band.PriceBoard;
import io.polyband.band.Proposer;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Step;
import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.filter.Band;
import io.polyband.filter.Census;
import io.polyband.lane.Statements;
import io.polyband.lane.Wiring;
import io.polyband.plan.FamilyReads;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.table.TableRow;
import io.polyband.table.Tables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's shards in one thread: the same routing, tables, coordinators and merging of bands, with each query in the shard
 * that a job of that parallelism would give it. Policies hear every statement at once.
 */
final class LocalShards {
    private final Wiring wiring;
    private final BandMerge merge = new BandMerge();
    private final PriceBoard board = new PriceBoard();
    private final Tables tables = new Tables(IntStream.of(0), identity -> 0, this::takeRow);
    private final List<Member> members = new ArrayList<>();

    private static final class Member {
        final Coordinator coordinator;
        final Policy policy;
        final Proposer proposer;
        final FamilyReads reads;
        final List<RowChange> tableRows = new ArrayList<>();

        /** What it has been sent and has not heard, by time. */
        final NavigableMap<Long, Step> unheard = new TreeMap<>();

        final List<String> shared = new ArrayList<>();
        boolean hasNews;

        Member(int number, Policy policy, Coordinator.Output results, Wiring wiring) {
            this.policy = policy;
            coordinator = new Coordinator(results);
            proposer = new Proposer(number, policy);
            reads = new FamilyReads(id -> wiring.of(id) == number, (item, by) -> {
                if (by > 0) {
                    wiring.subscribe(item, number);
                } else {
                    wiring.unsubscribe(item, number);
                }
            });
        }

        Step stepAt(long ts) {
            return unheard.computeIfAbsent(ts, Step::at);
        }
    }

    /** Without bands, policies need hear nothing. */
    boolean bandsAreChosen = true;

    /** One shard for each policy. */
    LocalShards(List<Query> queries, List<Policy> policies, Coordinator.Output results, Wiring wiring) {
        this.wiring = wiring;
        policies.forEach(policy -> members.add(new Member(members.size(), policy, results, wiring)));
        List<Set<String>> read = members.stream()
                .<Set<String>>map(member -> new LinkedHashSet<>())
                .toList();
        for (Query query : queries) {
            if (!query.isFamily()) {
                Member member = members.get(wiring.of(query.id()));
                member.coordinator.put(query);
                member.proposer.apply(QueryChange.put(query));
                read.get(wiring.of(query.id())).addAll(query.compile().items());
            }
        }
        IntStream.range(0, members.size())
                .forEach(shard -> read.get(shard).forEach(item -> wiring.subscribe(item, shard)));
        List<FamilyChange> families = FamilyChange.openAll(queries);
        tables.change(families, TableRow.FROM_START);
        members.forEach(member -> member.coordinator.apply(
                new Step(TickClock.NONE, List.of(), List.of(), member.reads.take(families, List.of()), List.of())));
        for (FamilyChange change : families) {
            Family family = new Family(requireNonNull(change.query()));
            if (family.from().isTicks()) {
                wiring.filter().census().open(Census.Roll.of(change.number(), family), wiring, 1);
            }
        }
    }

    Tables tables() {
        return tables;
    }

    /** Lets the tables' records up to a time take effect at that time, which the filter has yet to pass. */
    void takeRows(long ts) {
        if (tables.next() <= ts) {
            tables.advance(ts, ts);
            for (Member member : members) {
                member.reads.take(List.of(), member.tableRows);
                member.stepAt(ts).rows().addAll(member.tableRows);
                member.tableRows.clear();
            }
            members.forEach(member -> member.reads.release());
        }
    }

    /** The earliest time of anything that the shards have yet to hear, or {@link Long#MAX_VALUE}. */
    long nextUnheard() {
        for (Statements said : wiring.router().takeStatements()) {
            Member member = members.get(said.shard());
            said.statements()
                    .forEach(statement ->
                            member.stepAt(statement.ts()).statements().add(statement));
            said.rows().forEach(row -> member.stepAt(row.ts()).rows().add(row));
            member.shared.addAll(said.shared());
        }
        long next = Long.MAX_VALUE;
        for (Member member : members) {
            next = member.unheard.isEmpty() ? next : Math.min(next, member.unheard.firstKey());
        }
        return next;
    }

    /** Has coordinators and policies hear all up to a time. */
    void hear(long ts) {
        for (Member member : members) {
            while (!member.unheard.isEmpty() && member.unheard.firstKey() <= ts) {
                Step step = member.unheard.pollFirstEntry().getValue();
                member.coordinator.apply(step);
                if (bandsAreChosen) {
                    member.coordinator.takeAdvice().forEach(member.proposer::apply);
                    step.statements().forEach(member.proposer::observe);
                    member.shared.forEach(member.policy.bargainer()::share);
                    member.hasNews = true;
                }
                member.shared.clear();
            }
        }
        wiring.router().takeChanged().forEach(item -> merge.hear(item.statement(), item.shards()));
    }

    /** Lets each policy decide that has heard something, and hands over the bands that change. */
    void plan(long ts, BiConsumer<String, Band> bands) {
        for (Member member : members) {
            if (member.hasNews) {
                member.hasNews = false;
                member.proposer.plan(ts, merge::accept);
            }
        }
        // Bargaining takes no event time.
        if (members.size() > 1
                && board.settle(members.stream()
                        .map(member -> member.policy.bargainer())
                        .toList())) {
            members.forEach(member -> member.proposer.plan(ts, merge::accept));
        }
        merge.decide(ts, bands);
    }

    void forEachCoordinator(Consumer<Coordinator> action) {
        members.forEach(member -> action.accept(member.coordinator));
    }

    private void takeRow(@Nullable String instance, RowChange row) {
        (instance == null ? members : List.of(members.get(wiring.of(instance))))
                .forEach(member -> member.tableRows.add(row));
    }
}
