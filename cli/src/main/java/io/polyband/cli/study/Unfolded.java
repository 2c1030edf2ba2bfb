package io.polyband.cli.study;

import io.polyband.cli.replay.Sources;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.loop.ExactInstances;
import io.polyband.loop.Workload;
import io.polyband.query.Query;
import io.polyband.trace.SpooledTicks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A configuration's plain queries, and its families' instances as plain queries over the rows that count at one time.
 *
 * @param families by instance
 */
record Unfolded(List<Query> queries, Map<String, Query> families) {

    static Unfolded of(Config config, Consumer<BiConsumer<Query, Query>> instances) {
        List<Query> queries = new ArrayList<>(
                config.queries().stream().filter(query -> !query.isFamily()).toList());
        Set<String> taken = queries.stream().map(Query::id).collect(Collectors.toSet());
        Map<String, Query> families = new HashMap<>();
        Map<String, Query> byId = new TreeMap<>();
        instances.accept((instance, family) -> {
            if (!taken.contains(instance.id())) {
                byId.put(instance.id(), instance);
                families.put(instance.id(), family);
            }
        });
        queries.addAll(byId.values());
        return new Unfolded(queries, families);
    }

    /** As of a trace's end. It takes a pass over the trace if there are families. */
    static Unfolded atEnd(Config config, SpooledTicks ticks) {
        Workload workload = Sources.workloadOf(config);
        ExactInstances instances = new ExactInstances(workload, reading -> {}, ts -> {});
        Sources sources = new Sources(config, instances::accept, item -> true);
        ticks.rewind();
        for (Tick tick = workload.hasFamilies() ? ticks.next() : null; tick != null; tick = ticks.next()) {
            sources.accept(tick);
        }
        instances.settle();
        return of(config, instances::forEachInstance);
    }

    /** The query of the configuration from which one of these comes. */
    Query sourceOf(Query query) {
        return families.getOrDefault(query.id(), query);
    }
}
