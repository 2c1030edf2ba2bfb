package io.polyband.cli.study;

import io.polyband.cli.replay.Trial;
import io.polyband.cli.study.Explanation.Part;
import io.polyband.cli.study.Explanation.QueryError;
import io.polyband.config.Config;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.record.Cost;
import io.polyband.trace.SpooledTicks;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The query that costs the most, and what a second replay with its bound doubled has saved.
 *
 * @param messages its part of its items' messages
 * @param results its own
 * @param before the cost of all queries as they are
 * @param after the same under the looser bound
 * @param saved messages and results together; negative if the looser bound cost more
 */
record Costliest(
        String query,
        long messages,
        long results,
        String bound,
        String looserBound,
        Cost before,
        Cost after,
        long saved) {

    /**
     * What is put down to one query: its results, and a part of each of its items' messages. An item's readers share
     * those by how hard they press on its band, which is their slope over what is left of their bound.
     */
    record Charge(Query query, long messages, long results) {
        /** Even a query whose bound is used up counts as having this share of it left. */
        private static final double LEAST_LEFT = 0.01;

        /** Stands for a slope without a limit, and can still be added up. */
        private static final double MOST_PRESSURE = 1e290;

        /** The largest among some queries, or the first of equals. Instances count for their family, which has the bound. It takes two looks at each item of each query. */
        static Charge largest(List<Query> queries, Unfolded unfolded, Explanation explanation, Trial trial) {
            Map<String, Double> onItem = new HashMap<>();
            for (QueryError query : explanation.queries()) {
                query.byItem().forEach(part -> onItem.merge(part.item(), pressure(query, part), Double::sum));
            }
            Map<String, Double> messages = new HashMap<>();
            for (QueryError query : explanation.queries()) {
                for (Part part : query.byItem()) {
                    double all = onItem.getOrDefault(part.item(), 0.0);
                    double share = all > 0 ? pressure(query, part) / all : 0;
                    messages.merge(query.query(), share * trial.messagesOf(part.item()), Double::sum);
                }
            }
            Map<Query, List<Query>> bySource = queries.stream()
                    .collect(Collectors.groupingBy(unfolded::sourceOf, LinkedHashMap::new, Collectors.toList()));
            return bySource.entrySet().stream()
                    .map(source -> new Charge(
                            source.getKey(),
                            Math.round(source.getValue().stream()
                                    .mapToDouble(query -> messages.getOrDefault(query.id(), 0.0))
                                    .sum()),
                            source.getValue().stream()
                                    .mapToLong(query -> trial.resultsOf(query.id()))
                                    .sum()))
                    .max(Comparator.comparingLong(charge -> charge.messages() + charge.results()))
                    .orElseThrow();
        }

        private static double pressure(QueryError query, Part part) {
            double pressure = part.slope() / Math.max(query.bound() - query.error(), LEAST_LEFT * query.bound());
            return Double.isNaN(pressure) ? 0 : Math.min(pressure, MOST_PRESSURE);
        }
    }

    /** Replays the trace up to a time again, with the charged query's bound and floor doubled. */
    static Costliest measure(Charge charge, Cost before, Config config, SpooledTicks ticks, long until) {
        Query query = charge.query();
        Bound looser =
                new Bound(twice(query.bound().percent()), twice(query.bound().floor()));
        List<Query> queries = config.queries().stream()
                .map(each -> each.id().equals(query.id()) ? each.withBound(looser) : each)
                .toList();
        Trial trial = new Trial(config.withQueries(queries), Trial.Setup.withDelay(0));
        ticks.rewind();
        trial.replay(ticks, until);
        Cost after = trial.summary().cost();
        return new Costliest(
                query.id(),
                charge.messages(),
                charge.results(),
                query.bound().text(),
                looser.text(),
                before,
                after,
                before.records() - after.records());
    }

    private static double twice(double number) {
        return Math.min(2 * number, Double.MAX_VALUE);
    }
}
