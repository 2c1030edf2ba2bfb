package io.polyband.time;

import io.polyband.input.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations such as {@code 200ms}, {@code 1.5s} or {@code 1h30m}, in whole milliseconds. */
public final class Durations {
    /** Long enough for any use, and short enough to be added to a timestamp without overflow. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private static final Pattern PART = Pattern.compile("\\s*(\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20})\\s*([a-z]+)");

    private enum Unit {
        DAY(86_400_000, "d", "day", "days"),
        HOUR(3_600_000, "h", "hr", "hour", "hours"),
        MINUTE(60_000, "m", "min", "mins", "minute", "minutes"),
        SECOND(1_000, "s", "sec", "secs", "second", "seconds"),
        MILLISECOND(1, "ms", "millis", "millisecond", "milliseconds");

        private final long millis;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> names;

        Unit(long millis, String... names) {
            this.millis = millis;
            this.names = List.of(names);
        }
    }

    private Durations() {}

    /**
     * Reads a duration of zero or more. Only {@code 0} may come without a unit.
     *
     * @throws BadInputException if the text is no duration; the message does not repeat the text
     */
    public static Duration parse(String text) {
        String rest = text.strip().toLowerCase(Locale.ROOT);
        if (rest.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal millis = BigDecimal.ZERO;
        Matcher part = PART.matcher(rest);
        do {
            if (!part.lookingAt()) {
                throw notADuration();
            }
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisOf(part.group(2)))));
            part.region(part.end(), rest.length());
        } while (part.regionStart() < rest.length());
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new BadInputException("a duration may be at most " + format(LONGEST));
        }
        if (millis.stripTrailingZeros().scale() > 0) {
            throw new BadInputException("a duration must be a whole number of milliseconds");
        }
        return Duration.ofMillis(millis.longValueExact());
    }

    /** Writes a duration in the largest unit that divides it, so that {@link #parse} reads it back. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        for (Unit unit : Unit.values()) {
            if (millis != 0 && millis % unit.millis == 0) {
                return millis / unit.millis + unit.names.get(0);
            }
        }
        return "0s";
    }

    private static long millisOf(String name) {
        for (Unit unit : Unit.values()) {
            if (unit.names.contains(name)) {
                return unit.millis;
            }
        }
        throw notADuration();
    }

    private static BadInputException notADuration() {
        return new BadInputException("expected a duration with a unit (ms, s, m, h or d), such as 200ms or 5m");
    }
}
