package io.polyband.cli.study;

import io.polyband.filter.ItemFilter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Sources that thin their ticks in a fixed way. They send nothing of items that no query reads, and no value twice in a row. */
final class ThinnedSources {
    private final Thinning thinning;
    private final Set<String> items;
    private final Consumer<List<Statement>> out;
    private final Map<String, ItemFilter> filters = new HashMap<>();
    private Map<String, Double> latest = new LinkedHashMap<>();
    private long now = Long.MIN_VALUE;

    /** The end of the interval to which the latest values belong. */
    private long due;

    private long sent;

    /** Hands {@code out} all that is sent at one time together. */
    ThinnedSources(Thinning thinning, Set<String> items, Consumer<List<Statement>> out) {
        this.thinning = thinning;
        this.items = items;
        this.out = out;
    }

    void accept(Tick tick) {
        now = tick.ts();
        sendIfDueBy(now - 1);
        if (items.contains(tick.item())) {
            latest.put(tick.item(), tick.value());
            due = now + Math.floorMod(-now, thinning.interval());
        }
    }

    /** Closes the latest timestamp. */
    void settle() {
        sendIfDueBy(now);
    }

    long sent() {
        return sent;
    }

    private void sendIfDueBy(long ts) {
        if (latest.isEmpty() || due > ts) {
            return;
        }
        List<Statement> batch = new ArrayList<>();
        latest.forEach((item, value) -> {
            Statement statement = filters.computeIfAbsent(item, this::newFilter).onValue(due, value, false);
            if (statement != null) {
                batch.add(statement);
            }
        });
        latest = new LinkedHashMap<>();
        sent += batch.size();
        if (!batch.isEmpty()) {
            out.accept(batch);
        }
    }

    private ItemFilter newFilter(String item) {
        ItemFilter filter = new ItemFilter(item);
        filter.onBand(due, thinning.band());
        return filter;
    }
}
