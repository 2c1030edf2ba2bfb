package io.polyband.view.field;

import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the time at which a service says that a record changed. */
public final class ChangeTimes {
    private static final Pattern ISO = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:.]+) ?(Z|[-+][\\d:]+)?)?");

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
                Matcher iso = ISO.matcher(text);
                Instant time = iso.matches()
                        ? LocalDateTime.parse(iso.group(1) + "T" + Objects.requireNonNullElse(iso.group(2), "00:00"))
                                .toInstant(ZoneOffset.of(Objects.requireNonNullElse(iso.group(3), "Z")))
                        : DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
                return OptionalLong.of(time.toEpochMilli());
            }
            return OptionalLong.empty();
        } catch (BadInputException | DateTimeException | ArithmeticException noTime) {
            return OptionalLong.empty();
        }
    }
}
