package io.polyband.time;

import io.polyband.input.BadInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;

/** The unit of a timestamp that is a number counted from 1970. */
public enum EpochUnit {
    SECONDS("s", "seconds", 3),
    MILLISECONDS("ms", "milliseconds", 0),
    MICROSECONDS("us", "microseconds", -3),
    NANOSECONDS("ns", "nanoseconds", -6);

    /** The end of the year 9999. Timestamps stay within this distance of 1970, so sums with durations cannot overflow. */
    public static final long MAX_MILLIS = 253_402_300_799_999L;

    private static final int MAX_DIGITS = 40;

    private final String symbol;
    private final String word;
    private final int powerOfTen;

    EpochUnit(String symbol, String word, int powerOfTen) {
        this.symbol = symbol;
        this.word = word;
        this.powerOfTen = powerOfTen;
    }

    /** The unit that users name by {@code s}, {@code ms}, {@code us} or {@code ns}. */
    public static Optional<EpochUnit> ofSymbol(String symbol) {
        return Arrays.stream(values())
                .filter(unit -> unit.symbol.equalsIgnoreCase(symbol))
                .findFirst();
    }

    /** The unit in which a number is a time between March 1973 and the year 5138. Smaller numbers count as seconds. */
    public static EpochUnit likelyFor(double number) {
        double size = Math.abs(number);
        if (size < 1e11) {
            return SECONDS;
        }
        if (size < 1e14) {
            return MILLISECONDS;
        }
        return size < 1e17 ? MICROSECONDS : NANOSECONDS;
    }

    /** Whether a number is large enough for {@link #likelyFor} to mean anything: past March 1973 in seconds. */
    public static boolean showsUnit(double number) {
        return Math.abs(number) >= 1e8;
    }

    /** The name in flags and in the configuration, such as {@code ms}. */
    public String symbol() {
        return symbol;
    }

    /** The name in messages, such as {@code milliseconds}. */
    public String word() {
        return word;
    }

    /** Converts to epoch milliseconds, rounding down. */
    public long toMillis(long number) {
        return checked(
                switch (this) {
                    case SECONDS -> checked(number) * 1_000;
                    case MILLISECONDS -> number;
                    case MICROSECONDS -> Math.floorDiv(number, 1_000);
                    case NANOSECONDS -> Math.floorDiv(number, 1_000_000);
                });
    }

    /** Converts a number with a fraction, or one too large for a long, to epoch milliseconds, rounding down. */
    public long toMillis(BigDecimal number) {
        // An exponent such as 1e999999999 would take minutes to write out.
        if (Math.abs((long) number.scale()) > MAX_DIGITS || number.precision() > MAX_DIGITS) {
            throw outOfRange();
        }
        BigDecimal millis = number.scaleByPowerOfTen(powerOfTen).setScale(0, RoundingMode.FLOOR);
        if (millis.abs().compareTo(BigDecimal.valueOf(MAX_MILLIS)) > 0) {
            throw outOfRange();
        }
        return millis.longValueExact();
    }

    private long checked(long millis) {
        if (millis > MAX_MILLIS || millis < -MAX_MILLIS) {
            throw outOfRange();
        }
        return millis;
    }

    private BadInputException outOfRange() {
        return new BadInputException("the timestamp is out of range for epoch " + word);
    }
}
