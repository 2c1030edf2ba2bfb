package io.polyband.cli.study;

import io.polyband.cli.replay.Contender;
import io.polyband.cli.replay.Sources;
import io.polyband.cli.replay.Summary;
import io.polyband.config.Config;
import io.polyband.coordinator.Reading;
import io.polyband.coordinator.Result;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.feed.Json;
import io.polyband.feed.TickJson;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.ExactInstances;
import io.polyband.loop.Workload;
import io.polyband.query.Query;
import io.polyband.query.Readers;
import io.polyband.record.Cost;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What users would run without Polyband: thinned ticks, and a reader that publishes a query when it has moved enough.
 * That is its bound, less what the deadband may hide, but at least half of the bound. So a narrow deadband keeps every
 * bound with few results. Its records are as short as JSON allows, and it judges no alerts. It learns of rows for free.
 *
 * <p>The audit takes each value as a claim to be within the bound, so its violations are the times when it was not.
 */
final class Baseline implements Contender {
    private static final long LASTING = Long.MAX_VALUE / 4;

    private record Kept(Query query, Enclosure enclosure) {}

    private final List<Kept> queries = new ArrayList<>();
    private final Map<String, Readers<Kept>> readers = new HashMap<>();
    private final Map<String, Result> standing = new HashMap<>();
    private final Map<String, Statement> received = new HashMap<>();
    private final List<Reading> readings = new ArrayList<>();
    private final @Nullable ExactInstances instances;
    private final Sources measuring;
    private final ThinnedSources sources;
    private final Audit audit;
    private long now;
    private long results;
    private long bytes;

    /** Only these items are sent. */
    Baseline(Config given, Set<String> items, Thinning thinning) {
        Workload workload = Sources.workloadOf(given.withQueries(given.queries().stream()
                .map(query -> query.withAlerts(List.of()))
                .toList()));
        for (Query query : workload.plainQueries()) {
            Formula formula = query.compile();
            Kept kept = new Kept(query, new Enclosure(formula));
            queries.add(kept);
            for (int slot = 0; slot < formula.items().size(); slot++) {
                readers.computeIfAbsent(formula.items().get(slot), item -> new Readers<>())
                        .add(kept, slot);
            }
        }
        instances = workload.hasFamilies() ? new ExactInstances(workload, readings::add, this::publishInstances) : null;
        sources = new ThinnedSources(thinning, items, this::receive);
        audit = new Audit(workload);
        measuring = new Sources(given, this::take, audit::reads);
    }

    @Override
    public void accept(Tick tick) {
        now = tick.ts();
        if (measuring.ticks() == 0) {
            // Constants have a value before any item has.
            queries.forEach(kept -> publishIfMoved(kept, now));
        }
        measuring.accept(tick);
    }

    @Override
    public void settle() {
        sources.settle();
        if (instances != null) {
            instances.settle();
        }
        audit.check(now);
    }

    @Override
    public @Nullable Result result(String query) {
        return standing.get(query);
    }

    @Override
    public double truthOf(String query) {
        return audit.truthOf(query);
    }

    @Override
    public Audit.Miss worst() {
        return audit.worst();
    }

    @Override
    public Summary summary() {
        return new Summary(
                measuring.ticks(),
                measuring.unusedTicks(),
                new Summary.Traffic(sources.sent(), 0, 0, results, bytes),
                0,
                audit.report());
    }

    private void take(Tick tick) {
        sources.accept(tick);
        if (instances != null) {
            // A tick that is kept back still shows that its row is there.
            Statement last = received.get(tick.item());
            instances.accept(new Tick(
                    tick.item(),
                    now,
                    last == null ? Double.NaN : last.value(),
                    last == null ? 0 : last.band(),
                    LASTING));
        }
        audit.accept(tick);
    }

    private void receive(List<Statement> batch) {
        Set<Kept> touched = new LinkedHashSet<>();
        for (Statement sent : batch) {
            bytes += Cost.bytesOf(sent.item(), TickJson.write(new Tick(sent.item(), sent.ts(), sent.value())));
            Readers<Kept> reading = readers.get(sent.item());
            for (int index = 0; reading != null && index < reading.size(); index++) {
                reading.query(index).enclosure().move(reading.slot(index), sent.value(), sent.low(), sent.high());
                touched.add(reading.query(index));
            }
            if (instances != null) {
                received.put(sent.item(), sent);
                instances.accept(new Tick(sent.item(), sent.ts(), sent.value(), sent.band(), LASTING));
            }
        }
        long ts = batch.get(0).ts();
        if (instances != null) {
            instances.settle();
        }
        touched.forEach(kept -> publishIfMoved(kept, ts));
        audit.check(ts);
    }

    private void publishInstances(long ts) {
        for (Reading reading : readings) {
            publishIfMoved(reading.query(), ts, reading.value(), reading.low(), reading.high());
        }
        readings.clear();
    }

    private void publishIfMoved(Kept kept, long ts) {
        publishIfMoved(
                kept.query(),
                ts,
                kept.enclosure().value(),
                kept.enclosure().low(),
                kept.enclosure().high());
    }

    private void publishIfMoved(Query query, long ts, double value, double low, double high) {
        String id = query.id();
        Result last = standing.get(id);
        double published = last == null ? Double.NaN : last.value();
        double bound = query.bound().at(published);
        boolean surelyWithin = high - published <= bound && published - low <= bound;
        if (Double.isNaN(value) == Double.isNaN(published)
                && (surelyWithin || !(Math.abs(value - published) > bound / 2))) {
            return;
        }
        Result.Status status = Double.isNaN(value) ? Result.Status.UNKNOWN : Result.Status.OK;
        Result result = new Result(id, ts, status, value, query.bound().at(value), null, false, null, Map.of());
        standing.put(id, result);
        audit.accept(result);
        results++;
        bytes += Cost.bytesOf(id, Json.object(json -> {
            json.writeStringField("query", id);
            json.writeNumberField("ts", ts);
            Json.numberOrNull(json, "value", value);
        }));
    }
}
