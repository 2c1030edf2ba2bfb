package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** One page of a list that may be long: a text that the names must hold, and where in the matches it starts. */
record Page(String search, int offset) {
    private static final int SIZE = 50;

    Page {
        search = search.toLowerCase(Locale.ROOT);
    }

    boolean matches(String name) {
        return search.isEmpty() || name.toLowerCase(Locale.ROOT).contains(search);
    }

    /** The page that has this match. */
    Page around(int index) {
        return new Page(search, index / SIZE * SIZE);
    }

    /** Writes this page of the matches, or their last page if the list has shrunk. */
    <T> void write(ObjectNode json, List<T> matches, BiConsumer<T, ObjectNode> row) {
        int start = Math.min(offset, Math.max(0, matches.size() - 1) / SIZE * SIZE);
        ArrayNode rows = json.put("offset", start)
                .put("size", SIZE)
                .put("total", matches.size())
                .putArray("rows");
        matches.stream().skip(start).limit(SIZE).forEach(match -> row.accept(match, rows.addObject()));
    }
}
