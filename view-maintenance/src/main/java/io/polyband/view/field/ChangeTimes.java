package io.polyband.view.field;

import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.OptionalLong;

/** Reads the time at which a service says that a record changed. */
public final class ChangeTimes {
    private ChangeTimes() {}

    /** In epoch milliseconds, from a number in any usual unit, ISO 8601 or an HTTP date. A time without an offset is in UTC. */
    public static OptionalLong of(Value value) {
        try {
            if (Double.isFinite(value.number())) {
                return OptionalLong.of(
                        EpochUnit.likelyFor(value.number()).toMillis(BigDecimal.valueOf(value.number())));
            }
            if (value instanceof Value.Text written) {
                String text = written.text().strip();
                DateTimeFormatter format = text.contains(",")
                        ? DateTimeFormatter.RFC_1123_DATE_TIME
                        : DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC);
                return OptionalLong.of(ZonedDateTime.parse(text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T"), format)
                        .toInstant()
                        .toEpochMilli());
            }
            return OptionalLong.empty();
        } catch (BadInputException | DateTimeException | ArithmeticException noTime) {
            return OptionalLong.empty();
        }
    }
}
