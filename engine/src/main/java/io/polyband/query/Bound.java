package io.polyband.query;

import io.polyband.input.BadInputException;
import io.polyband.input.Decimal;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The error that a query may have: {@code percent} of its published value, but never less than {@code floor}. An
 * absolute bound is a floor with no percentage.
 */
public record Bound(double percent, double floor) implements Serializable {

    public static Bound absolute(double error) {
        return new Bound(0, error);
    }

    /** Reads a query's {@code bound}, such as {@code 25} or {@code 0.5%}, and its {@code floor} if it has one. */
    public static Bound parse(String bound, @Nullable Double floor) {
        String text = bound.strip();
        boolean isPercent = text.endsWith("%");
        double number = Decimal.parse(text.substring(0, text.length() - (isPercent ? 1 : 0)));
        String quoted = "'" + Excerpt.of(bound) + "'";
        if (Double.isNaN(number)) {
            throw new BadInputException("the bound " + quoted + " is neither a number nor a percentage like 0.5%");
        }
        if (!(number > 0) || Double.isInfinite(number)) {
            throw new BadInputException("the bound " + quoted + " must be above zero and finite");
        }
        if (floor == null) {
            return isPercent ? new Bound(number, 0) : absolute(number);
        }
        if (!(floor >= 0) || floor.isInfinite()) {
            throw new BadInputException("the floor " + floor + " must be finite and not negative");
        }
        if (!isPercent) {
            throw new BadInputException("a floor goes with a percent bound, and " + quoted + " is absolute");
        }
        return new Bound(number, floor);
    }

    public boolean isPercent() {
        return percent > 0;
    }

    /** The error allowed to a result with this value. It is finite if the value is. */
    public double at(double value) {
        return Math.max(Math.min(percent / 100 * Math.abs(value), Double.MAX_VALUE), floor);
    }

    /** The least error allowed to any value from {@code low} to {@code high}. */
    public double leastOver(double low, double high) {
        return at(Math.max(0, Math.max(low, -high)));
    }

    /** The bound as a user writes it, without the floor of a percent bound. */
    public String text() {
        String number = BigDecimal.valueOf(isPercent() ? percent : floor)
                .stripTrailingZeros()
                .toPlainString();
        return isPercent() ? number + "%" : number;
    }
}
