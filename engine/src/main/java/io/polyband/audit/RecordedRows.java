package io.polyband.audit;

import io.polyband.query.From;
import io.polyband.table.TableRow;
import java.util.List;
import java.util.Map;

/**
 * What an audit knows of the rows of families.
 *
 * @param records those of all tables, each partition's in order
 * @param gaps for a table that has lost records, the time from which they no longer matter
 * @param ticksLostUntil ticks up to this time may be gone, or {@link Long#MIN_VALUE} if none are
 */
public record RecordedRows(List<TableRow> records, Map<String, Long> gaps, long ticksLostUntil) {
    public static final RecordedRows NONE = new RecordedRows(List.of(), Map.of(), Long.MIN_VALUE);

    /** The time from which it is known which rows a family has. */
    long certainFrom(From from) {
        if (!from.isTicks() || ticksLostUntil == Long.MIN_VALUE) {
            return gaps.getOrDefault(from.source(), Long.MIN_VALUE);
        }
        return from.forgetAfter() == From.NEVER ? Long.MAX_VALUE : ticksLostUntil + from.forgetAfter();
    }
}
