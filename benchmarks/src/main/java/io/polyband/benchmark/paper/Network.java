package io.polyband.benchmark.paper;

import io.polyband.band.BandMerge;
import io.polyband.band.Policy;
import io.polyband.band.PriceBoard;
import io.polyband.band.Proposal;
import io.polyband.band.Proposer;
import io.polyband.filter.Band;
import io.polyband.filter.ItemFilter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.lane.Lanes;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.math3.distribution.ParetoDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.jspecify.annotations.Nullable;

/**
 * The paper's set-up as a seeded discrete-event simulation. Each source has a link of its own to each coordinator that
 * reads it, which delays messages but keeps their order. A coordinator handles one refresh at a time, recomputations
 * included, so refreshes queue behind a slow solver. Several coordinators are a job's shards: they divide the queries
 * as those do, and an item takes the narrowest band that any proposes. One instance is one run.
 */
final class Network {
    /** A heavy tail with a finite variance. The paper does not give its shape. */
    private static final double SHAPE = 2.5;

    /** Of a longer gap between ticks, such as a night, only this much counts as observed time. */
    private static final double LONGEST_GAP_MILLIS = 60_000;

    /** The paper's measures, and all messages in both directions as {@code replay} counts them. */
    record Outcome(long refreshes, long recomputations, long messages, double loss) {

        long totalCost(double mu) {
            return Math.round(refreshes + mu * recomputations);
        }
    }

    private record Event(double time, long order, Runnable action) {}

    private final Delays delays;
    private final boolean sendsRanges;
    private final List<Node> nodes = new ArrayList<>();
    private final BandMerge merge = new BandMerge();
    private final PriceBoard prices = new PriceBoard();
    private final ParetoDistribution unitDelay = new ParetoDistribution(new Well19937c(1), (SHAPE - 1) / SHAPE, SHAPE);
    private final Map<String, Link> links = new HashMap<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingDouble(Event::time).thenComparingLong(Event::order));
    private long scheduled;
    private long origin;
    private double now;
    private double lastTick;
    private long refreshes;
    private long messages;

    /** Without {@code sendsRanges} a source knows only its band, as in the paper, and never narrows it by itself. */
    Network(List<Query> queries, int coordinators, Supplier<Policy> policies, Delays delays, boolean sendsRanges) {
        this.delays = delays;
        this.sendsRanges = sendsRanges;
        Map<Integer, List<Query>> shards = queries.stream()
                .collect(Collectors.groupingBy(
                        query -> Lanes.DEFAULT.subtask(Lanes.DEFAULT.of(query.id()), coordinators),
                        TreeMap::new,
                        Collectors.toList()));
        shards.forEach((number, own) -> nodes.add(new Node(number, own, policies.get())));
    }

    Outcome run(Moments recording) {
        origin = recording.moments().get(0).get(0).ts();
        for (List<Tick> moment : recording.moments()) {
            double time = (double) (moment.get(0).ts() - origin);
            while (!events.isEmpty() && events.element().time() <= time) {
                Event event = events.remove();
                advanceTo(event.time());
                event.action().run();
            }
            advanceTo(time);
            lastTick = time;
            for (Tick tick : moment) {
                Link link = linkOf(tick.item());
                if (!link.readers.isEmpty()) {
                    link.readers.forEach(node -> node.fidelity.atSource(tick.item(), tick.value()));
                    send(link, link.filter.onValue(tick.ts(), tick.value(), false));
                }
            }
        }
        return new Outcome(
                refreshes,
                nodes.stream().mapToLong(node -> node.policy.recomputations()).sum(),
                messages,
                nodes.stream()
                                .mapToDouble(node -> node.queries * node.fidelity.loss())
                                .sum()
                        / nodes.stream().mapToInt(node -> node.queries).sum());
    }

    private void send(Link link, @Nullable Statement statement) {
        if (statement != null) {
            messages++;
            refreshes += statement.isRefresh() ? 1 : 0;
            for (int reader = 0; reader < link.readers.size(); reader++) {
                Node node = link.readers.get(reader);
                link.upUntil[reader] = Math.max(link.upUntil[reader], now + draw(delays.network()));
                schedule(link.upUntil[reader], () -> receive(node, link, statement));
            }
        }
    }

    private void receive(Node node, Link link, Statement statement) {
        node.busyUntil = Math.max(node.busyUntil, now);
        if (statement.isRefresh()) {
            node.busyUntil += draw(delays.check()) + draw(delays.push());
            schedule(node.busyUntil, () -> node.fidelity.atCoordinator(statement.item(), statement.value()));
        }
        long before = node.policy.recomputations();
        node.proposer.observe(statement);
        if (link.readers.size() > 1) {
            node.policy.bargainer().share(statement.item());
        }
        node.proposer.plan(origin + (long) now, this::propose);
        if (nodes.size() > 1
                && prices.settle(
                        nodes.stream().map(each -> each.policy.bargainer()).toList())) {
            nodes.forEach(each -> each.proposer.plan(origin + (long) now, this::propose));
        }
        node.busyUntil += (node.policy.recomputations() - before) * draw(delays.solve());
        merge.hear(statement, link.readers.size());
        merge.decide(0, (item, band) -> sendBack(linkOf(item), band, node.busyUntil));
    }

    private void propose(Proposal proposal) {
        Band asked = Objects.requireNonNull(proposal.band());
        Band band = sendsRanges
                ? asked
                : new Band(asked.width(), asked.share(), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
        merge.accept(new Proposal(proposal.item(), proposal.shard(), band, proposal.ts()));
    }

    private void sendBack(Link link, Band band, double leaving) {
        if (!band.equals(link.band)) {
            messages++;
            link.band = band;
            link.downUntil = Math.max(link.downUntil, leaving + draw(delays.network()));
            schedule(link.downUntil, () -> send(link, link.filter.onBand(origin + (long) now, band)));
        }
    }

    private void advanceTo(double time) {
        double observedUntil = lastTick + LONGEST_GAP_MILLIS;
        double observed = Math.min(time, observedUntil) - Math.min(now, observedUntil);
        if (observed > 0) {
            nodes.forEach(node -> node.fidelity.pass(observed));
        }
        now = time;
    }

    private void schedule(double time, Runnable action) {
        events.add(new Event(time, scheduled++, action));
    }

    private double draw(double mean) {
        return mean * unitDelay.sample();
    }

    private Link linkOf(String item) {
        return links.computeIfAbsent(
                item,
                unseen -> new Link(
                        item,
                        nodes.stream().filter(node -> node.fidelity.reads(item)).toList()));
    }

    /** One coordinator. */
    private static final class Node {

        final int queries;
        final Policy policy;
        final Proposer proposer;
        final Fidelity fidelity;
        double busyUntil;

        Node(int number, List<Query> own, Policy policy) {

            this.policy = policy;
            queries = own.size();
            proposer = new Proposer(number, policy);
            fidelity = new Fidelity(own);
            own.forEach(policy::put);
        }
    }

    private static final class Link {
        final ItemFilter filter;
        final List<Node> readers;
        Band band = Band.EXACT;

        /** When the last message arrives at each reader. */
        final double[] upUntil;

        /** When the last band arrives at the source. */
        double downUntil;

        Link(String item, List<Node> readers) {
            this.readers = readers;
            filter = new ItemFilter(item);
            upUntil = new double[readers.size()];
        }
    }
}
