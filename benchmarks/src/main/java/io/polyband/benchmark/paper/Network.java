package io.polyband.benchmark.paper;

import io.polyband.band.Policy;
import io.polyband.filter.Band;
import io.polyband.filter.ItemFilter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.query.Query;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.apache.commons.math3.distribution.ParetoDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.jspecify.annotations.Nullable;

/**
 * The paper's set-up as a seeded discrete-event simulation. Each source has a link of its own to the coordinator, which
 * delays messages but keeps their order. The coordinator handles one refresh at a time, recomputations included, so
 * refreshes queue behind a slow solver. One instance is one run.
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

    private final Policy policy;
    private final Delays delays;
    private final boolean sendsRanges;
    private final Fidelity fidelity;
    private final ParetoDistribution unitDelay = new ParetoDistribution(new Well19937c(1), (SHAPE - 1) / SHAPE, SHAPE);
    private final Map<String, Link> links = new HashMap<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingDouble(Event::time).thenComparingLong(Event::order));
    private long scheduled;
    private long origin;
    private double now;
    private double lastTick;
    private double busyUntil;
    private long refreshes;
    private long messages;

    /** Without {@code sendsRanges} a source knows only its band, as in the paper, and never narrows it by itself. */
    Network(List<Query> queries, Policy policy, Delays delays, boolean sendsRanges) {
        this.policy = policy;
        this.delays = delays;
        this.sendsRanges = sendsRanges;
        fidelity = new Fidelity(queries);
        queries.forEach(policy::put);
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
                if (fidelity.reads(tick.item())) {
                    fidelity.atSource(tick.item(), tick.value());
                    Link link = linkOf(tick.item());
                    send(link, link.filter.onValue(tick.ts(), tick.value(), false));
                }
            }
        }
        return new Outcome(refreshes, policy.recomputations(), messages, fidelity.loss());
    }

    private void send(Link link, @Nullable Statement statement) {
        if (statement != null) {
            messages++;
            refreshes += statement.isRefresh() ? 1 : 0;
            link.upUntil = Math.max(link.upUntil, now + draw(delays.network()));
            schedule(link.upUntil, () -> receive(statement));
        }
    }

    private void receive(Statement statement) {
        busyUntil = Math.max(busyUntil, now);
        if (statement.isRefresh()) {
            busyUntil += draw(delays.check()) + draw(delays.push());
            schedule(busyUntil, () -> fidelity.atCoordinator(statement.item(), statement.value()));
        }
        long before = policy.recomputations();
        Map<String, Band> bands = new LinkedHashMap<>();
        policy.observe(statement);
        policy.plan(origin + (long) now, bands::put);
        busyUntil += (policy.recomputations() - before) * draw(delays.solve());
        bands.forEach(this::sendBack);
    }

    private void sendBack(String item, Band asked) {
        Band band = sendsRanges
                ? asked
                : new Band(asked.width(), asked.share(), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
        Link link = linkOf(item);
        if (!band.equals(link.band)) {
            messages++;
            link.band = band;
            link.downUntil = Math.max(link.downUntil, busyUntil + draw(delays.network()));
            schedule(link.downUntil, () -> send(link, link.filter.onBand(origin + (long) now, band)));
        }
    }

    private void advanceTo(double time) {
        double observedUntil = lastTick + LONGEST_GAP_MILLIS;
        double observed = Math.min(time, observedUntil) - Math.min(now, observedUntil);
        if (observed > 0) {
            fidelity.pass(observed);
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
        return links.computeIfAbsent(item, Link::new);
    }

    private static final class Link {
        final ItemFilter filter;
        Band band = Band.EXACT;

        /** When the last message in each direction arrives. */
        double upUntil;

        double downUntil;

        Link(String item) {
            filter = new ItemFilter(item);
        }
    }
}
