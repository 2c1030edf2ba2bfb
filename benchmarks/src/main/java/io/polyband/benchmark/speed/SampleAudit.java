package io.polyband.benchmark.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.loop.Audit;
import io.polyband.query.Query;
import io.polyband.record.ResultJson;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Audits some queries at every tick. Auditing all would take as long as the exact job, which is hours. */
final class SampleAudit {
    static final int QUERIES = 10;

    private SampleAudit() {}

    /** Returns the sample's share of ok results up to an event time, and throws if one was false. */
    static double okShare(Config config, Backlog backlog, long time) {
        List<Query> all = config.queries();
        List<Query> sample = IntStream.range(0, QUERIES)
                .mapToObj(pick -> all.get(pick * all.size() / QUERIES))
                .distinct()
                .toList();
        Set<String> ids = sample.stream().map(Query::id).collect(Collectors.toSet());
        List<Result> results = new ArrayList<>();
        Follower.readAll(config.kafka(), Topic.RESULTS.of(config.name()), record -> {
            if (ids.contains(new String(record.key(), UTF_8))) {
                results.add(ResultJson.read(record.value()).orElseThrow());
            }
        });
        results.removeIf(result -> result.ts() > time);
        Audit.Report report =
                Audit.of(io.polyband.loop.Workload.of(sample), backlog.ticks(backlog.ticksUpTo(time)), results);
        if (report.violations() > 0) {
            throw new IllegalStateException("a result was false: " + report.firstViolation());
        }
        return report.okShare();
    }
}
