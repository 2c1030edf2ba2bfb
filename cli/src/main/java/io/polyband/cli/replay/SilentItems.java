package io.polyband.cli.replay;

import io.polyband.filter.Tick;
import io.polyband.item.NameIndex;
import io.polyband.query.Query;
import io.polyband.trace.SpooledTicks;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tells of the items that queries read and that a trace does not have. */
public final class SilentItems {
    private static final int NAMED = 10;

    private SilentItems() {}

    /** A sentence that names them, each with the name that was probably meant. It reads the trace again only if there are any. */
    public static Optional<String> in(List<Query> queries, Predicate<String> heard, SpooledTicks ticks) {
        List<String> silent = queries.stream()
                .filter(query -> !query.isFamily())
                .map(Query::compile)
                .filter(formula -> !formula.chooses())
                .flatMap(formula -> formula.items().stream())
                .filter(heard.negate())
                .distinct()
                .limit(NAMED)
                .toList();
        if (silent.isEmpty()) {
            return Optional.empty();
        }
        Set<String> present = new LinkedHashSet<>();
        ticks.rewind();
        for (Tick tick = ticks.next(); tick != null; tick = ticks.next()) {
            present.add(tick.item());
        }
        NameIndex names = new NameIndex();
        present.forEach(names::add);
        return Optional.of(silent.stream()
                .map(item -> item
                        + names.nearest(item)
                                .map(near -> " (did you mean '" + near + "'?)")
                                .orElse(""))
                .collect(Collectors.joining(", ", "queries stay unknown, because there is no tick for ", "")));
    }
}
