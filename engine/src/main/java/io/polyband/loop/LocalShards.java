package io.polyband.loop;

import io.polyband.band.BandMerge;
import io.polyband.band.Policy;
import io.polyband.band.PriceBoard;
import io.polyband.band.Proposer;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.epoch.Epoch;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.lane.Lanes;
import io.polyband.lane.Router;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.shard.Shard;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A job's shards in one thread: the same routing, ordering, coordinators and merging of bands, with each query in the shard
 * that a job of that parallelism would give it. Policies hear every statement at once.
 */
final class LocalShards {
    private final Router router = new Router();
    private final BandMerge merge = new BandMerge();
    private final PriceBoard board = new PriceBoard();
    private final List<Member> members = new ArrayList<>();
    private final Set<String> items = new LinkedHashSet<>();
    private long epoch;

    private static final class Member {
        final int number;
        final Shard shard;
        final Policy policy;
        final Proposer proposer;

        List<QueryChange> unstarted = new ArrayList<>();
        boolean hasNews;
        boolean hasUnpublished = true;

        Member(int number, Policy policy, Consumer<Result> results) {
            this.number = number;
            this.policy = policy;
            shard = new Shard(number, results, event -> {});
            proposer = new Proposer(number, policy);
        }
    }

    /** One shard for each policy. */
    LocalShards(List<Query> queries, List<Policy> policies, Consumer<Result> results) {
        policies.forEach(policy -> members.add(new Member(members.size(), policy, results)));
        List<Set<String>> read = members.stream()
                .<Set<String>>map(member -> new LinkedHashSet<>())
                .toList();
        for (Query query : queries) {
            Member member = members.get(Lanes.DEFAULT.subtask(Lanes.DEFAULT.of(query.id()), members.size()));
            member.unstarted.add(QueryChange.put(query));
            member.proposer.apply(QueryChange.put(query));
            read.get(member.number).addAll(query.compile().items());
        }
        for (Member member : members) {
            read.get(member.number).forEach(item -> router.subscribe(item, member.number, TickClock.NONE));
            items.addAll(read.get(member.number));
        }
    }

    /** The items that any query reads. */
    Set<String> items() {
        return items;
    }

    void hear(List<Statement> statements) {
        statements.forEach(router::route);

        for (Statements said : router.takeStatements()) {
            Member member = members.get(said.shard());
            member.shard.accept(epoch, said);
            said.statements().forEach(member.proposer::observe);
            said.shared().forEach(member.policy.bargainer()::share);
            member.hasNews = true;
            member.hasUnpublished = true;
        }
        router.takeChanged().forEach(item -> merge.hear(item.statement(), item.shards()));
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
        merge.decide(bands);
    }

    /** Closes the time of all that has been heard. */
    void publish(long ts) {
        Epoch closing = new Epoch(epoch, Result.NO_RUN, ts, ts, false, false);
        for (Member member : members) {
            if (member.hasUnpublished) {
                member.hasUnpublished = false;
                member.shard.accept(new Plan(member.number, closing, member.unstarted, List.of()));
                member.unstarted = List.of();
                member.shard.complete(epoch);
            }
        }
        epoch++;
    }
}
