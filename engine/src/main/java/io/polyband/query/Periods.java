package io.polyband.query;

import io.polyband.input.BadInputException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * The periods of a query's summaries. They start at local midnight, so a day with a change of clocks is longer or
 * shorter. Periods of seven days start on Mondays.
 *
 * @param every in milliseconds: whole days, or whole seconds that divide a day
 */
public record Periods(long every, String zone) implements Serializable {
    private static final long DAY = 86_400_000;
    private static final long A_MONDAY = LocalDate.of(1970, 1, 5).toEpochDay();

    /** Checked periods, or a {@link BadInputException} that says what is wrong with them. */
    public static Periods of(Duration every, ZoneId zone) {
        long millis = every.toMillis();
        if (millis == 0 || millis % 1_000 != 0 || (DAY % millis != 0 && millis % DAY != 0)) {
            throw new BadInputException(
                    "a period must be whole days, or whole seconds that divide a day, such as 15m or 1h");
        }
        return new Periods(millis, zone.getId());
    }

    /** The start of the period that holds a time. */
    public long startOf(long ts) {
        if (every >= DAY) {
            return midnight(firstDay(ts));
        }
        long midnight = midnight(day(ts));
        return ts - (ts - midnight) % every;
    }

    /** The start of the next period. */
    public long endOf(long ts) {
        return every >= DAY
                ? midnight(firstDay(ts) + every / DAY)
                : Math.min(startOf(ts) + every, midnight(day(ts) + 1));
    }

    private long firstDay(long ts) {
        return day(ts) - Math.floorMod(day(ts) - A_MONDAY, every / DAY);
    }

    private long day(long ts) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(ts), ZoneId.of(zone)).toEpochDay();
    }

    private long midnight(long day) {
        return LocalDate.ofEpochDay(day)
                .atStartOfDay(ZoneId.of(zone))
                .toInstant()
                .toEpochMilli();
    }
}
