package io.polyband.cli.dashboard;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the page has on screen, which is all that it is sent.
 *
 * @param query the id of the query to plot; empty for the first in the list
 * @param reveal whether the list is to go to that query's row
 * @param status a status, {@code not-ok}, {@code alert}, or empty for all queries
 * @param order {@code highest}, {@code lowest}, {@code alert}, or empty for the job's own
 * @param open the families whose instances are listed
 * @param itemKind {@code own} for the plotted query's items, {@code trouble}, {@code unread}, or empty for all
 */
record Selection(
        String query,
        boolean reveal,
        String status,
        String order,
        Set<String> open,
        Page queries,
        String itemKind,
        Page items) {
    static Selection parse(@Nullable String rawQuery) {
        Parameters given = Parameters.parse(rawQuery);
        return new Selection(
                given.text("selected"),
                Boolean.parseBoolean(given.text("reveal")),
                given.text("status"),
                given.text("order"),
                Set.copyOf(given.all("open")),
                page(given, "query"),
                given.text("itemKind"),
                page(given, "item"));
    }

    private static Page page(Parameters given, String list) {
        return new Page(given.text(list + "Search").strip(), given.number(list + "Offset", 0, 0, Integer.MAX_VALUE));
    }
}
