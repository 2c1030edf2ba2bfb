package io.polyband.filter;

/**
 * What a source is asked to keep: a band of {@code width + share·|value|} while its value stays in the range from
 * {@code low} to {@code high}. Outside the range the source narrows the band by itself, by {@code shrink} for each unit
 * of distance and down to 0, so that results stay within their bounds while a new band is on its way.
 */
public record Band(double width, double share, double low, double high, double shrink) {

    /** Send every change. */
    public static final Band EXACT = fixed(0);

    public Band {
        if (!(width >= 0 && share >= 0 && shrink >= 0 && low <= high && Double.isFinite(width + share + shrink))) {
            throw new IllegalArgumentException("not a band: width %s, share %s, range %s to %s, shrink %s"
                    .formatted(width, share, low, high, shrink));
        }
    }

    /** A band that is safe at any value. */
    public static Band fixed(double width) {
        return new Band(width, 0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
    }

    /** A band that is at no value wider than this or the other, and so is safe wherever either is. */
    public Band within(Band other) {
        double steepest = Math.max(shrink, other.shrink);
        double from = Math.max(low, other.low);
        double to = Math.min(high, other.high);
        double least = Math.min(width, other.width);
        double leastShare = Math.min(share, other.share);
        if (from > to) {
            // Between two ranges that do not meet, each is half the gap away.
            least -= steepest * (from - to) / 2;
            from = from / 2 + to / 2;
            to = from;
        }
        return least >= 0 && least + leastShare > 0 ? new Band(least, leastShare, from, to, steepest) : EXACT;
    }

    /** The band to state with this value. */
    public double at(double value) {
        double outside = Math.max(0, Math.max(low - value, value - high));
        double band = width + share * Math.abs(value) - shrink * outside;
        return band > 0 && Double.isFinite(band) ? band : 0;
    }
}
