package io.polyband.cli.study;

import io.polyband.cli.replay.Trial;
import io.polyband.coordinator.Result;
import io.polyband.expression.Box;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.expression.Slopes;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why the bands are as they are at one time. It is worked out from what the sources have stated, not from a policy's
 * insides, so it means the same under every policy. A number that does not exist is NaN or infinite.
 */
record Explanation(List<ItemBand> items, List<QueryError> queries) {

    /**
     * An item's band, and the query that limits it: the first whose bound would be passed if this band alone grew.
     *
     * @param low the low end of the range outside which the source narrows its band by itself
     * @param room by how much the band could grow before that query's bound is used up
     */
    record ItemBand(
            String item,
            double value,
            double band,
            double low,
            double high,
            @Nullable String limitedBy,
            double room) {}

    /** How far the items' bands let a query's true value stray, largest part first. */
    record QueryError(String query, String status, double value, double bound, double error, List<Part> byItem) {}

    /** An item's band times the formula's steepest slope within the bands. */
    record Part(String item, double slope, double error) {}

    static Explanation of(Trial trial, List<Query> queries) {
        List<QueryError> errors =
                queries.stream().map(query -> errorOf(query, trial)).toList();
        Map<String, ItemBand> items = new TreeMap<>();
        for (QueryError query : errors) {
            for (Part part : query.byItem()) {
                double room = Math.max(0, query.bound() - query.error()) / part.slope();
                items.merge(
                        part.item(),
                        bandOf(part.item(), trial, Double.isFinite(room) ? query.query() : null, room),
                        (first, second) -> first.limitedBy() == null || second.room() < first.room() ? second : first);
            }
        }
        return new Explanation(List.copyOf(items.values()), errors);
    }

    /** The part about some queries. Their items' bands may still be limited by others. */
    Explanation only(List<Query> chosen) {
        Set<String> ids = chosen.stream().map(Query::id).collect(Collectors.toSet());
        Set<String> read = chosen.stream()
                .flatMap(query -> query.compile().items().stream())
                .collect(Collectors.toSet());
        return new Explanation(
                items.stream().filter(item -> read.contains(item.item())).toList(),
                queries.stream().filter(query -> ids.contains(query.query())).toList());
    }

    private static ItemBand bandOf(String item, Trial trial, @Nullable String limitedBy, double room) {
        Statement stated = stated(item, trial);
        Band sent = trial.band(item);
        return new ItemBand(item, stated.value(), stated.band(), sent.low(), sent.high(), limitedBy, room);
    }

    private static QueryError errorOf(Query query, Trial trial) {
        Formula formula = query.compile();
        List<Statement> stated =
                formula.items().stream().map(item -> stated(item, trial)).toList();
        Box box = new Box();
        box.resize(stated.size());
        Enclosure alone = new Enclosure(formula);
        for (int slot = 0; slot < stated.size(); slot++) {
            double value = stated.get(slot).value();
            box.set(slot, value, stated.get(slot).low(), stated.get(slot).high());
            alone.move(slot, value, value, value);
        }
        Slopes slopes = new Slopes();
        slopes.compute(formula, box);
        List<Part> parts = new ArrayList<>();
        for (int slot = 0; slot < stated.size(); slot++) {
            Statement item = stated.get(slot);
            double part = item.band() == 0 ? 0 : slopes.steepest(slot) * item.band();
            if (!Double.isFinite(part)) {
                // The slope has no limit, as for a root at zero. Let this item move on its own instead.
                alone.move(slot, item.value(), item.low(), item.high());
                part = Math.max(alone.high() - alone.value(), alone.value() - alone.low());
                alone.move(slot, item.value(), item.value(), item.value());
            }
            parts.add(
                    new Part(item.item(), slopes.steepest(slot), Double.isFinite(slopes.value()) ? part : Double.NaN));
        }
        parts.sort(Comparator.comparingDouble(Part::error).reversed());
        double sum = parts.stream().mapToDouble(Part::error).sum();
        // The errors of a choice's arguments do not add up.
        double error = formula.chooses() ? Math.min(sum, (slopes.high() - slopes.low()) / 2) : sum;
        Result result = trial.result(query.id());
        return new QueryError(
                query.id(),
                (result == null ? Result.Status.UNKNOWN : result.status())
                        .name()
                        .toLowerCase(Locale.ROOT),
                slopes.value(),
                query.bound().isPercent()
                        ? query.bound().at(slopes.value())
                        : query.bound().floor(),
                error,
                parts);
    }

    private static Statement stated(String item, Trial trial) {
        Statement statement = trial.statement(item);
        return statement != null
                ? statement
                : new Statement(item, 0, Statement.Kind.WITHDRAWN, Double.NaN, 0, false, 0);
    }
}
