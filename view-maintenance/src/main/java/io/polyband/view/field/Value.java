package io.polyband.view.field;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** One field of a background record. */
public sealed interface Value {
    /** The most characters in a field, which bounds the size of a view. */
    int MAX_TEXT = 16_384;

    /** The value as a number: that of a number or of text that spells one, otherwise NaN. */
    double number();

    /** Whether it is longer than {@link #MAX_TEXT}. */
    default boolean isTooLong() {
        return (this instanceof Text text && text.text().length() > MAX_TEXT)
                || (this instanceof Json json && json.text().length() > MAX_TEXT);
    }

    /** A number, kept exactly, so that a long identifier comes out as it went in. */
    record Numeric(BigDecimal exact) implements Value {
        private static final int PLAIN_DIGITS = 40;

        public Numeric {
            exact = exact.stripTrailingZeros();
            if (exact.scale() < 0 && exact.scale() > -PLAIN_DIGITS) {
                exact = exact.setScale(0);
            }
        }

        @Override
        public double number() {
            return exact.doubleValue();
        }
    }

    /** Text. Many services send prices and amounts this way. */
    record Text(String text) implements Value {
        private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,3})?");

        @Override
        public double number() {
            return DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        }
    }

    /** An object or an array, as its JSON text. */
    record Json(String text) implements Value {
        @Override
        public double number() {
            return Double.NaN;
        }
    }

    /** True or false. */
    record Flag(boolean set) implements Value {
        @Override
        public double number() {
            return Double.NaN;
        }
    }

    /** JSON's or SQL's null: the service answered, and has no value for this field. */
    record Null() implements Value {
        @Override
        public double number() {
            return Double.NaN;
        }
    }

    /** A number, or null if it is not finite. */
    static Value of(double number) {
        return Double.isFinite(number) ? new Numeric(BigDecimal.valueOf(number)) : new Null();
    }
}
