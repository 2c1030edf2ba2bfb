package io.polyband.query;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Asks whether a query's true value is strictly above, or else strictly below, a threshold.
 *
 * @param threshold NaN if it is not known, which leaves the verdict uncertain
 * @param formula in a family, the formula of columns that gives each instance its threshold
 * @param judgesStale whether it is judged on the last values while the query is stale
 * @param holdMs for how long a new verdict must hold before it is announced
 */
public record Alert(
        String name,
        boolean above,
        double threshold,
        @Nullable String formula,
        boolean judgesStale,
        long holdMs) implements Serializable {

    /** An alert with a fixed threshold, which is uncertain while its query is stale. */
    public Alert(String name, boolean above, double threshold) {
        this(name, above, threshold, null, false, 0);
    }

    /** The same alert for one instance. */
    public Alert at(double own) {
        return new Alert(name, above, own, formula, judgesStale, holdMs);
    }

    /** What a result can say of an alert. */
    public enum Verdict {
        YES,
        NO,
        UNCERTAIN
    }

    public Alert {
        if (name.isBlank()) {
            throw new BadInputException("an alert needs a name");
        }
        if (formula == null && !Double.isFinite(threshold)) {
            throw new BadInputException(
                    "the threshold of the alert '" + Excerpt.of(name) + "' must be a finite number");
        }
    }

    /** The verdict for a true value that lies somewhere from {@code low} to {@code high}. */
    public Verdict judge(double low, double high) {
        if (above ? low > threshold : high < threshold) {
            return Verdict.YES;
        }
        return (above ? high <= threshold : low >= threshold) ? Verdict.NO : Verdict.UNCERTAIN;
    }
}
