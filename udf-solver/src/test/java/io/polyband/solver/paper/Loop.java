package io.polyband.solver.paper;

import io.polyband.band.BandSettings;
import io.polyband.band.Policy;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.ItemFilter;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sources, a policy and the coordinator with no delay between them, one timestamp at a time. */
final class Loop {
    final Policy policy;
    final Map<String, Band> bands = new HashMap<>();
    final Map<String, Result> results = new HashMap<>();
    long refreshes;
    long messages;

    /** While set, the sources keep the bands that they have. */
    boolean cut;

    private final Coordinator coordinator = new Coordinator(result -> results.put(result.query(), result));
    private final Map<String, ItemFilter> sources = new HashMap<>();

    Loop(BandSettings settings, Query... queries) {
        policy = PaperPolicies.create(settings);
        for (Query query : queries) {
            put(query);
        }
    }

    void put(Query query) {
        policy.put(query);
        coordinator.put(query);
    }

    void tick(long ts, Map<String, Double> values) {
        values.forEach((item, value) ->
                hear(sources.computeIfAbsent(item, ItemFilter::new).onValue(ts, value, false)));
        Map<String, Band> changed = new LinkedHashMap<>();
        do {
            changed.clear();
            if (!cut) {
                policy.plan(ts, changed::put);
            }
            messages += changed.size();
            bands.putAll(changed);
            changed.forEach((item, band) -> hear(sources.get(item).onBand(ts, band)));
        } while (!changed.isEmpty());
        coordinator.publish(ts);
    }

    double width(String item) {
        return bands.get(item).width();
    }

    private void hear(@Nullable Statement statement) {
        if (statement != null) {
            messages++;
            refreshes += statement.isRefresh() ? 1 : 0;
            policy.observe(statement);
            coordinator.accept(statement);
        }
    }
}
