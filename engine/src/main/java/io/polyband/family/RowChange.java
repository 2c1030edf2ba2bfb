package io.polyband.family;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that one family gains or loses at a time. A row from ticks is added once for each item that shows it, and
 * exists while it has been added more often than taken away.
 *
 * @param family the {@linkplain FamilyChange#number number} of the family
 * @param cells by the family's columns. With none, this is a doubt whether the family has all its rows.
 * @param fault why the row cannot be used, or the reason for the doubt
 * @param late whether the clock had passed the row's own time
 */
public record RowChange(
        int family,
        long ts,
        boolean adds,
        List<String> cells,
        @Nullable String fault,
        boolean late) {

    public static RowChange doubt(int family, long ts, boolean begins, String reason) {
        return new RowChange(family, ts, begins, List.of(), reason, false);
    }

    public boolean isDoubt() {
        return cells.isEmpty();
    }
}
