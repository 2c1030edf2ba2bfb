package io.polyband.table;

import io.polyband.family.Family;
import io.polyband.family.RowChange;
import io.polyband.input.Excerpt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's row as one family sees it.
 *
 * @param cells by the family's columns; none if not even the row's instance can be told
 * @param fault why the row cannot be used
 */
public record Projection(List<String> cells, @Nullable String fault) {

    public static Projection of(TableRow row, Family family) {
        List<String> cells = new ArrayList<>(family.columns().size());
        String fault = row.fault();
        for (String column : family.columns()) {
            String cell = row.cells().get(column);
            cells.add(cell == null ? "" : cell);
            fault = fault == null && cell == null ? "it has no column '" + column + "'" : fault;
        }
        fault = fault == null ? family.faultOf(cells) : fault;
        if (fault == null || row.key().isEmpty()) {
            return new Projection(fault == null ? cells : List.of(), fault);
        }
        boolean placed = row.cells().keySet().containsAll(family.keys());
        return new Projection(
                placed ? cells : List.of(),
                "the row %s of %s cannot be read%s: %s"
                        .formatted(
                                Excerpt.of(String.join(", ", row.key())),
                                row.table(),
                                placed ? "" : ", and may belong here",
                                fault));
    }

    RowChange change(int family, long ts, boolean adds, boolean late) {
        return new RowChange(family, ts, adds, cells, fault, late);
    }
}
