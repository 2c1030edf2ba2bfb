package io.polyband.cli.study;
import java.util.Map;
import io.polyband.query.Query;
import java.util.List;
import io.polyband.query.Bound;
import io.polyband.trace.SpooledTicks;
import io.polyband.config.Config;
import java.util.Comparator;
import io.polyband.cli.replay.Trial;
import io.polyband.record.Cost;
import java.util.HashMap;


/**
 * The query that costs the most, and what a second replay with its bound doubled has saved.
 *
 * @param messages those of the items whose bands it limits
 * @param results its own
 * @param before the cost of all queries as they are
 * @param after the same under the looser bound
 * @param saved messages and results together; negative if the looser bound cost more
 */
record Costliest(
        String query, long messages, long results, String bound, String looserBound, Cost before, Cost after, long saved) {

    /** What is put down to one query. */
    record Charge(Query query, long messages, long results) {

        /** The largest among some queries, or the first of equals. It takes one look at each item and each query. */
        static Charge largest(List<Query> queries, Explanation explanation, Trial trial) {
            Map<String, Long> messages = new HashMap<>();
            for (Explanation.ItemBand item : explanation.items()) {
                if (item.limitedBy() != null) {
                    messages.merge(item.limitedBy(), trial.messagesOf(item.item()), Long::sum);
                }
            }
            return queries.stream()
                    .map(query -> new Charge(query, messages.getOrDefault(query.id(), 0L), trial.resultsOf(query.id())))
                    .max(Comparator.comparingLong(charge -> charge.messages() + charge.results()))
                    .orElseThrow();
        }
    }

    /** Replays the trace up to a time again, with the charged query's bound and floor doubled. */
    static Costliest measure(Charge charge, Cost before, Config config, SpooledTicks ticks, long until) {
        Query query = charge.query();
        Bound looser = new Bound(twice(query.bound().percent()), twice(query.bound().floor()));
        List<Query> queries = config.queries().stream()
                .map(each -> each.id().equals(query.id()) ? each.withBound(looser) : each)
                .toList();
        Trial trial = new Trial(config.withQueries(queries), Trial.Setup.withDelay(0));
        ticks.rewind();
        trial.replay(ticks, until);
        Cost after = trial.summary().cost();
        return new Costliest(query.id(), charge.messages(), charge.results(), query.bound().text(), looser.text(),
                before, after, before.records() - after.records());
    }

    private static double twice(double number) {
        return Math.min(2 * number, Double.MAX_VALUE);
    }
}
