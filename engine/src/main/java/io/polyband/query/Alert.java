package io.polyband.query;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;

/** Asks whether a query's true value is strictly above, or else strictly below, a threshold. */
public record Alert(String name, boolean above, double threshold) implements Serializable {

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
        if (!Double.isFinite(threshold)) {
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
