package io.polyband.audit;

import static java.util.Objects.requireNonNull;

import io.polyband.filter.Filter;
import io.polyband.loop.ExactInstances;
import io.polyband.loop.Workload;
import io.polyband.query.Digest;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The instances of every known version of every family, each as if it had been in force all along. */
final class AuditedFamilies {
    private record Identity(String digest, String id) {}

    private final Map<String, Query> byDigest = new LinkedHashMap<>();
    private final List<String> digests;
    private final Map<Identity, InstanceTruth> truths = new HashMap<>();
    private final RecordedRows rows;
    private final Tally tally;
    final ExactInstances instances;

    /** Each instance whose truth may have changed goes to {@code changed}, and then its time to {@code settled}. */
    AuditedFamilies(
            List<Query> families,
            RecordedRows rows,
            Tally tally,
            BiConsumer<Query, InstanceTruth> changed,
            LongConsumer settled) {
        families.forEach(family -> byDigest.putIfAbsent(Digest.of(family), family));
        digests = List.copyOf(byDigest.keySet());
        this.rows = rows;
        this.tally = tally;
        instances = new ExactInstances(
                new Workload(List.copyOf(byDigest.values()), rows.records(), item -> Filter.NEVER),
                reading -> {
                    String digest = digests.get(reading.family());
                    InstanceTruth truth =
                            requireNonNull(truthOf(digest, reading.query().id()));
                    truth.take(reading);
                    changed.accept(requireNonNull(byDigest.get(digest)), truth);
                },
                settled);
    }

    /** Null if the digest is that of no known family. */
    @Nullable
    InstanceTruth truthOf(@Nullable String digest, String id) {
        Query family = byDigest.get(digest);
        if (digest == null || family == null) {
            return null;
        }
        From from = requireNonNull(family.from());
        return truths.computeIfAbsent(
                new Identity(digest, id),
                identity -> new InstanceTruth(id, family, () -> tally.now >= rows.certainFrom(from)));
    }
}
