package io.polyband.view.jdbc;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a row becomes fields.
 *
 * @param fields for each field, the label of its column; empty to take every column under its own label
 * @param changedAt the column that tells when the row last changed
 * @param asJson whether JSON, arrays and timestamps take their forms in JSON, and not the database's text
 * @param preload the query for the rows that fill the view at its start
 */
public record RowLayout(
        Map<String, String> fields,
        @Nullable String changedAt,
        boolean asJson,
        @Nullable Preload preload) {
    /** Without the name of the key's column, the look-up's query must show it. */
    public record Preload(String query, @Nullable String key) {}
}
