package io.polyband.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import io.polyband.filter.Tick;
import io.polyband.time.EpochUnit;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the record that nearly every producer writes: {@code item}, {@code ts} and {@code value} in that
 * order, an ASCII name without escapes, and numbers without an exponent. Setting up a JSON parser for each such record
 * costs more than all the rest of a suppressed tick. Anything else, and so every error, is left to {@link TickJson}.
 */
final class PlainTick {
    private static final byte[] ITEM = "{\"item\":".getBytes(ISO_8859_1);
    private static final byte[] TS = "\"ts\":".getBytes(ISO_8859_1);
    private static final byte[] VALUE = "\"value\":".getBytes(ISO_8859_1);

    /** A double holds any number of this many digits, and a power of ten this high, so their quotient rounds right. */
    private static final int EXACT_DIGITS = 15;

    private static final int MOST_DIGITS = 30;
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> 10 * power).limit(EXACT_DIGITS).toArray();

    private final byte[] record;
    private int at;

    /** The digits read so far, as one number. */
    private long digits;

    private PlainTick(byte[] record) {
        this.record = record;
    }

    /** The tick, or null if the record is in any other form. */
    static @Nullable Tick read(byte[] record) {
        return new PlainTick(record).tick();
    }

    private @Nullable Tick tick() {
        String item = key(ITEM) ? name() : null;
        if (item == null || !comma() || !key(TS)) {
            return null;
        }
        int length = wholeNumber();
        long ts = digits;
        if (length == 0 || length > EXACT_DIGITS || ts > EpochUnit.MAX_MILLIS || !comma() || !key(VALUE)) {
            return null;
        }
        double value = decimal();
        return !Double.isNaN(value) && take('}') && at == record.length ? new Tick(item, ts, value) : null;
    }

    private @Nullable String name() {
        if (!take('"')) {
            return null;
        }
        int start = at;
        // Bytes are signed, so this stops at control characters and at all that is not ASCII.
        while (at < record.length && record[at] >= ' ' && record[at] != '"' && record[at] != '\\') {
            at++;
        }
        int length = at - start;
        return take('"') && length > 0 && length <= TickJson.MAX_ITEM_LENGTH
                ? new String(record, start, length, ISO_8859_1)
                : null;
    }

    /** The number that comes next, or NaN. */
    private double decimal() {
        int start = at;
        boolean negative = take('-');
        int whole = wholeNumber();
        boolean hasPoint = take('.');
        int fraction = hasPoint ? moreDigits() : 0;
        if (whole == 0 || (hasPoint && fraction == 0) || whole + fraction > MOST_DIGITS || (negative && digits == 0)) {
            return Double.NaN;
        }
        if (whole + fraction > EXACT_DIGITS) {
            return NumberInput.parseDouble(new String(record, start, at - start, ISO_8859_1), true);
        }
        return (double) (negative ? -digits : digits) / POWERS_OF_TEN[fraction];
    }

    /** Starts a number, and returns how many digits it has so far. JSON allows none after a leading zero. */
    private int wholeNumber() {
        digits = 0;
        return take('0') ? 1 : moreDigits();
    }

    private int moreDigits() {
        int start = at;
        while (at < record.length && record[at] >= '0' && record[at] <= '9') {
            digits = 10 * digits + (record[at++] - '0');
        }
        return at - start;
    }

    private boolean key(byte[] key) {
        for (byte next : key) {
            if (!take(next)) {
                return false;
            }
        }
        take(' ');
        return true;
    }

    private boolean comma() {
        boolean found = take(',');
        take(' ');
        return found;
    }

    private boolean take(int expected) {
        boolean found = at < record.length && record[at] == expected;
        if (found) {
            at++;
        }
        return found;
    }
}
