package io.polyband.cli.items;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.family.Family;
import io.polyband.filter.Band;
import io.polyband.input.Excerpt;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What a query's value and error are made of: an aggregate's rows, or else the items. It is worked out here, from the items' last
 * listed values and their bands, so it is near the job's result and proves nothing.
 *
 * @param ofRows whether the parts are rows
 * @param count how many parts there are
 * @param parts those that have been looked at, with the largest error first, but after those that have no value
 * @param items all that those read
 */
public record Breakdown(boolean ofRows, int count, List<Part> parts, Set<String> items) {
    private static final int MOST_PARTS = 5_000;

    /**
     * A row's term, or an item.
     *
     * @param value NaN if there is none
     * @param error what the bands allow a row's term to be off by, or an item's band the whole formula
     */
    public record Part(String name, double value, double error) {}

    /** A plain query's items. */
    public static Breakdown of(Formula formula, ItemDirectory directory, Function<String, Band> bands) {
        Enclosure exact = enclose(formula, directory, item -> Band.EXACT);
        List<Part> parts = new ArrayList<>();
        for (int slot = 0; slot < Math.min(MOST_PARTS, formula.items().size()); slot++) {
            String item = formula.items().get(slot);
            double value = directory.stateOf(item).value();
            move(exact, slot, value, bands.apply(item));
            parts.add(new Part(item, value, errorOf(exact)));
            move(exact, slot, value, Band.EXACT);
        }
        return new Breakdown(false, formula.items().size(), sorted(parts), Set.copyOf(formula.items()));
    }

    /** An instance's rows, or its items if it has no aggregate. */
    public static Breakdown of(Family family, String instance, ItemDirectory directory, Function<String, Band> bands) {
        Collection<List<String>> rows = directory.rowsOf(family, instance);
        if (family.aggregates().isEmpty() && !rows.isEmpty()) {
            List<String> cells = rows.iterator().next();
            Map<String, String> named = new HashMap<>();
            family.columns().forEach(column -> named.put(column, cells.get(named.size())));
            return of(Formula.of(family.outer(named)), directory, bands);
        }
        List<Part> parts = new ArrayList<>();
        Set<String> items = new HashSet<>();
        rows.stream().limit(MOST_PARTS).forEach(cells -> {
            items.addAll(family.itemsOf(cells));
            for (int aggregate = 0; aggregate < family.aggregates().size(); aggregate++) {
                Expression term = family.term(aggregate, cells);
                Enclosure enclosure = enclose(Formula.of(term), directory, bands);
                String own = String.join(
                        ", ",
                        family.from().key().stream()
                                .filter(column -> !family.keys().contains(column))
                                .map(column -> cells.get(family.columns().indexOf(column)))
                                .toList());
                parts.add(new Part(
                        (own.isEmpty() ? "" : own + ": ") + Excerpt.of(term.text(), Query.MAX_NAME_LENGTH),
                        enclosure.value(),
                        errorOf(enclosure)));
            }
        });
        return new Breakdown(true, rows.size() * family.aggregates().size(), sorted(parts), items);
    }

    private static Enclosure enclose(Formula formula, ItemDirectory directory, Function<String, Band> bands) {
        Enclosure enclosure = new Enclosure(formula);
        enclosure.expectAllToMove();
        for (int slot = 0; slot < formula.items().size(); slot++) {
            String item = formula.items().get(slot);
            move(enclosure, slot, directory.stateOf(item).value(), bands.apply(item));
        }
        return enclosure;
    }

    private static void move(Enclosure enclosure, int slot, double value, Band band) {
        double width = Double.isNaN(value) ? 0 : band.at(value);
        enclosure.move(slot, value, value - width, value + width);
    }

    private static double errorOf(Enclosure enclosure) {
        return enclosure.isDefined() ? enclosure.high() / 2 - enclosure.low() / 2 : Double.NaN;
    }

    private static List<Part> sorted(List<Part> parts) {
        parts.sort(Comparator.comparing((Part part) -> Double.isNaN(part.value()))
                .thenComparingDouble(Part::error)
                .reversed());
        return parts;
    }
}
