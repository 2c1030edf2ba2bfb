package io.polyband.cli.replay;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.expression.Formula;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Refuses a replay whose queries cannot fit the heap, which would otherwise spend minutes collecting garbage before it
 * fails. The figures are those of a loop under {@code joint} with its audit, measured on a 64-bit JVM.
 */
public final class HeapNeed {
    private static final long BYTES_PER_QUERY = 1_000;
    private static final long BYTES_PER_ITEM = 1_400;
    private static final long BYTES_PER_NODE = 70;
    private static final long BYTES_PER_ALERT = 80;

    /** A query with alerts is evaluated once more, to see how near they are. */
    private static final long BYTES_PER_WATCHED_NODE = 40;

    private static final double SHARE_UNDER_EXACT = 0.7;

    /** The rest is the collector's room to work. */
    private static final double USABLE_SHARE = 0.9;

    private HeapNeed() {}

    /** Throws a {@link BadInputException} if this JVM cannot hold the queries under all these policies at once. */
    public static void check(List<Query> queries, List<PolicyName> policies) {
        check(queries, policies, Runtime.getRuntime().maxMemory());
    }

    static void check(List<Query> queries, List<PolicyName> policies, long heapBytes) {
        double copies = policies.stream()
                        .mapToDouble(policy -> policy == PolicyName.EXACT ? SHARE_UNDER_EXACT : 1)
                        .sum()
                / USABLE_SHARE;
        if (copies * queries.stream().mapToLong(HeapNeed::atMost).sum() <= heapBytes) {
            return;
        }
        long needed = (long) (copies * estimate(queries));
        if (needed > heapBytes) {
            throw new BadInputException(String.format(
                    Locale.ROOT,
                    "these queries need a heap of about %d MB, and there are %d MB; set JAVA_OPTS=-Xmx%dm%s",
                    needed >> 20,
                    heapBytes >> 20,
                    (needed >> 20) * 3 / 2,
                    policies.size() > 1 ? ", or name fewer --policies" : ""));
        }
    }

    /** Without compiling it: a formula has no more nodes than characters, and at most every second is a new item. */
    private static long atMost(Query query) {
        int characters = query.formula().length();
        return bytes(query, characters) + BYTES_PER_ITEM * (characters / 2 + 1);
    }

    private static long estimate(List<Query> queries) {
        Set<String> items = new HashSet<>();
        long bytes = 0;
        // How many instances a family will have is not known.
        for (Query query : queries.stream().filter(each -> !each.isFamily()).toList()) {
            Formula formula = query.compile();
            items.addAll(formula.items());
            bytes += bytes(query, formula.size());
        }
        return bytes + BYTES_PER_ITEM * items.size();
    }

    private static long bytes(Query query, int nodes) {
        return BYTES_PER_QUERY
                + BYTES_PER_ALERT * query.alerts().size()
                + nodes * (BYTES_PER_NODE + (query.alerts().isEmpty() ? 0 : BYTES_PER_WATCHED_NODE));
    }
}
