package io.polyband.cli.shell;

import io.polyband.coordinator.Result;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.regex.Pattern;

/** Text for people at a terminal. */
public final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}]");
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final int ERROR_DIGITS = 4;

    private Terminal() {}

    /** Users' text without the characters that would steer a terminal. */
    public static String safe(String text) {
        return CONTROL.matcher(text).replaceAll("\uFFFD");
    }

    /** Epoch milliseconds in ISO 8601, in UTC. */
    public static String time(long ts) {
        return TIME.format(Instant.ofEpochMilli(ts));
    }

    /** A result on one line. */
    public static String line(Result result) {
        StringBuilder line =
                new StringBuilder("%s  %-14s %-9s".formatted(time(result.ts()), result.query(), word(result.status())));
        if (result.hasValue()) {
            line.append(claim(result.value(), result.error()));
        }
        result.alerts()
                .forEach((name, verdict) ->
                        line.append("  ").append(name).append('=').append(word(verdict)));
        if (result.fault() != null) {
            line.append(result.hasValue() ? "  " : "").append(result.fault().reason());
            line.append(
                    result.fault().items().isEmpty()
                            ? ""
                            : ": " + String.join(", ", result.fault().items()));
        }
        Result.Rows rows = result.instance();
        if (rows != null && rows.skipped() > 0) {
            line.append("  (%d of %d rows skipped: %s)"
                    .formatted(rows.skipped(), rows.rows(), String.join(", ", rows.lacking())));
        }
        if (result.refused() != null) {
            line.append("  (its replacement was refused: ")
                    .append(result.refused())
                    .append(')');
        }
        return safe(line.append(result.late() ? "  (late)" : "").toString());
    }

    /** The error to four digits, and the value to the same decimal place. */
    private static String claim(double value, double error) {
        if (error == 0) {
            return value + " ± 0";
        }
        int decimals = Math.max(0, ERROR_DIGITS - 1 - (int) Math.floor(Math.log10(error)));
        return rounded(value, decimals) + " ± " + rounded(error, decimals);
    }

    private static String rounded(double number, int decimals) {
        return BigDecimal.valueOf(number)
                .setScale(decimals, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
