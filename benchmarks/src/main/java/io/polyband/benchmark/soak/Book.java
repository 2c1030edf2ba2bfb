package io.polyband.benchmark.soak;

import static java.util.Objects.requireNonNull;

import io.polyband.benchmark.soak.ExactFormula.Fraction;
import io.polyband.definition.Definitions;
import io.polyband.epoch.Catalog;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Query;
import io.polyband.table.TableRow;
import io.polyband.table.TableRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The simulation's table and families, and their true values by exact arithmetic that shares no code with the job. */
final class Book {
    static final Catalog.Table TABLE = new Catalog.Table("book", "book", List.of("key"));
    static final long LATENESS = 200;

    /** The ids of the families that come and go while the job runs. */
    static final List<String> LIVE_IDS = List.of("desk.{desk}", "unit.{n}", "all", "live0");

    private static final String ROW = "#";

    /** What is known at one time: the newest tick of each item and record of each row, and the values that are numbers. */
    record World(long ts, Map<String, Written> newest, Map<String, Fraction> values) {}

    /** A family. One from ticks has the row n while the item i{n} ticks, and each of them has the quantity 1. */
    record Drawn(Query query, String aggregate, boolean fallsBack) {

        /** The instances that exist, each with its rows' cells. */
        Map<String, List<Map<String, String>>> instances(World world) {
            From from = requireNonNull(query.from());
            Map<String, List<Map<String, String>>> instances = new TreeMap<>();
            if (!query.id().contains("{")) {
                instances.put(query.id(), new ArrayList<>());
            }
            for (Written written : world.newest().values()) {
                String item = written.tick.item();
                Map<String, String> cells = written.row != null
                        ? (from.isTicks() || written.row.kind() == TableRow.Kind.DELETE ? null : written.row.cells())
                        : from.isTicks() && world.ts() - written.tick.ts() < from.forgetAfter()
                                ? Map.of("n", item.substring(1), "item", item, "quantity", "1")
                                : null;
                if (cells != null) {
                    String id = query.id()
                            .replace("{desk}", cells.getOrDefault("desk", ""))
                            .replace("{n}", cells.getOrDefault("n", ""));
                    instances.computeIfAbsent(id, first -> new ArrayList<>()).add(cells);
                }
            }
            return instances;
        }

        /** Null where the instance is undefined, or does not exist. */
        @Nullable
        Fraction truthOf(String id, World world) {
            List<Map<String, String>> rows = instances(world).get(id);
            List<Fraction> terms = new ArrayList<>();
            for (Map<String, String> row : rows == null ? List.<Map<String, String>>of() : rows) {
                Fraction value = world.values().getOrDefault(row.get("item"), fallsBack ? Fraction.of(2) : null);
                if (row.containsValue("lots")
                        || (value == null && !requireNonNull(query.from()).skips())) {
                    return null;
                }
                if (value != null) {
                    terms.add(value.times(Fraction.of(Double.parseDouble(row.getOrDefault("quantity", "")))));
                }
            }
            Fraction sum = terms.stream().reduce(Fraction.of(0), Fraction::plus);
            return rows == null
                    ? null
                    : switch (aggregate) {
                        case "sum" -> sum;
                        case "avg" -> sum.over(Fraction.of(terms.size()));
                        default ->
                            terms.stream()
                                    .reduce((one, other) -> one.isAbove(other) == aggregate.equals("max") ? one : other)
                                    .orElse(null);
                    };
        }
    }

    private Book() {}

    static Drawn draw(String id, Bound bound, List<Alert> alerts, Dice dice) {
        boolean fromTicks = id.contains("{n}") || (!id.contains("{") && dice.chance(0.5));
        boolean fallsBack = dice.chance(0.2);
        String item = (fallsBack ? "default(%s, 2)" : "%s").formatted(fromTicks ? "`i{n}`" : "`{item}`");
        String aggregate = dice.pick("sum", "sum", "avg", "min", "max");
        boolean skips = dice.chance(0.6);
        From from = fromTicks
                ? From.ticks(skips, dice.pick(From.NEVER, 400L, 2_500L))
                : From.table(TABLE.id(), TABLE.key(), skips);
        Query query = new Query(
                        id, aggregate + "(" + (fromTicks ? "" : "{quantity} * ") + item + ")", bound, null, alerts)
                .checked(from, Definitions.NONE);
        return new Drawn(query, aggregate, fallsBack);
    }

    /** A record of the table, as a tick of an item that is named for its key. */
    static Written trade(long ts, String item, int rank, long number, long stamp, boolean punctual, Dice dice) {
        String key = Long.toString(dice.between(0, 11));
        Map<String, String> cells = Map.of(
                "key",
                key,
                "desk",
                dice.pick("a", "a", "b", "c"),
                "item",
                item,
                "quantity",
                dice.chance(0.02) ? "lots" : dice.pick("1", "2.5", "-3", "100"),
                "ts",
                Long.toString(ts),
                "deleted",
                Boolean.toString(dice.chance(0.3)));
        TableRow row = TableRows.of(TABLE.id(), List.of(key), cells, ts, new TableRow.Origin(0, null, false));
        return new Written(new Tick(ROW + key, ts, 0), row, rank, number, stamp, punctual);
    }
}
