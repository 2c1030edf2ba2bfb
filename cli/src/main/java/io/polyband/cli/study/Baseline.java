package io.polyband.cli.study;

import io.polyband.cli.replay.Contender;
import io.polyband.cli.replay.Summary;
import io.polyband.coordinator.Result;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.feed.Json;
import io.polyband.feed.TickJson;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.query.Query;
import io.polyband.query.Readers;
import io.polyband.record.Cost;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What users would run without Polyband: thinned ticks, and a reader that publishes a query when it has moved enough.
 * That is its bound, less what the deadband may hide, but at least half of the bound. So a narrow deadband keeps every
 * bound with few results. Its records are as short as JSON allows, and it judges no alerts.
 *
 * <p>The audit takes each value as a claim to be within the bound, so its violations are the times when it was not.
 */
final class Baseline implements Contender {

    private static final class Kept {
        final Query query;
        final Enclosure enclosure;

        @Nullable
        Result standing;

        Kept(Query query, Formula formula) {
            this.query = query;
            enclosure = new Enclosure(formula);
        }
    }

    private final Map<String, Kept> queries = new HashMap<>();
    private final Map<String, Readers<Kept>> readers = new HashMap<>();
    private final ThinnedSources sources;
    private final Audit audit;
    private long now;
    private long ticks;
    private long results;
    private long bytes;

    Baseline(List<Query> given, Thinning thinning) {
        List<Query> withoutAlerts = given.stream()
                .map(query -> new Query(query.id(), query.expression(), query.bound(), null, List.of()))
                .toList();
        for (Query query : withoutAlerts) {
            Formula formula = query.compile();
            Kept kept = new Kept(query, formula);
            queries.put(query.id(), kept);
            for (int slot = 0; slot < formula.items().size(); slot++) {
                readers.computeIfAbsent(formula.items().get(slot), item -> new Readers<>())
                        .add(kept, slot);
            }
        }
        sources = new ThinnedSources(thinning, readers.keySet(), this::receive);
        audit = new Audit(withoutAlerts);
    }

    @Override
    public void accept(Tick tick) {
        now = tick.ts();
        if (ticks++ == 0) {
            // Constants have a value before any item has.
            queries.values().forEach(kept -> publishIfMoved(kept, now));
        }
        sources.accept(tick);
        audit.accept(tick);
    }

    @Override
    public void settle() {
        sources.settle();
        audit.check(now);
    }

    @Override
    public @Nullable Result result(String query) {
        return Objects.requireNonNull(queries.get(query)).standing;
    }

    @Override
    public Audit.Miss worst() {
        return audit.worst();
    }

    @Override
    public Summary summary() {
        return new Summary(
                ticks,
                audit.unusedTicks(),
                new Summary.Traffic(sources.sent(), 0, 0, results, bytes),
                0,
                audit.report());
    }

    private void receive(List<Statement> batch) {
        Set<Kept> touched = new LinkedHashSet<>();
        for (Statement sent : batch) {
            bytes += Cost.bytesOf(sent.item(), TickJson.write(new Tick(sent.item(), sent.ts(), sent.value())));
            Readers<Kept> reading = Objects.requireNonNull(readers.get(sent.item()));
            for (int index = 0; index < reading.size(); index++) {
                reading.query(index).enclosure.move(reading.slot(index), sent.value(), sent.low(), sent.high());
                touched.add(reading.query(index));
            }
        }
        long ts = batch.get(0).ts();
        touched.forEach(kept -> publishIfMoved(kept, ts));
        audit.check(ts);
    }

    private void publishIfMoved(Kept kept, long ts) {
        double value = Double.isFinite(kept.enclosure.value()) ? kept.enclosure.value() : Double.NaN;
        double published = kept.standing == null ? Double.NaN : kept.standing.value();
        if (Double.isNaN(value) == Double.isNaN(published) && !hasMoved(kept, value, published)) {
            return;
        }
        String id = kept.query.id();
        Result.Status status = Double.isNaN(value) ? Result.Status.UNKNOWN : Result.Status.OK;
        Result result = new Result(id, ts, status, value, kept.query.bound().at(value), null, false, null, Map.of());
        kept.standing = result;
        audit.accept(result);
        results++;
        bytes += Cost.bytesOf(id, Json.object(json -> {
            json.writeStringField("query", id);
            json.writeNumberField("ts", ts);
            Json.numberOrNull(json, "value", value);
        }));
    }

    private static boolean hasMoved(Kept kept, double value, double published) {
        double bound = kept.query.bound().at(published);
        boolean surelyWithin = kept.enclosure.high() - published <= bound && published - kept.enclosure.low() <= bound;
        return !surelyWithin && Math.abs(value - published) > bound / 2;
    }
}
