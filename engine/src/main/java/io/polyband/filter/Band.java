package io.polyband.filter;

import java.util.stream.DoubleStream;

/**
 * What a source is asked to keep: a band of {@code width + share·|value|} while its value stays in the range from
 * {@code low} to {@code high}. Outside the range the source narrows the band by itself, by {@code shrink} for each unit
 * of distance and down to {@code least}, so that results stay within their bounds while a new band is on its way.
 */
public record Band(double width, double share, double low, double high, double shrink, double least) {

    private static final double ROUNDING = 1e-9;

    /** Send every change. */
    public static final Band EXACT = fixed(0);

    /** Tells a source that filters for itself that no query reads the item any more. As a band it is {@link #EXACT}. */
    public static final Band UNREAD = new Band(0, 0, 0, 0, 0);

    /** What a shard proposes for an item that it hears of but does not read. No source is ever sent it. */
    public static final Band ANY = fixed(Double.MAX_VALUE);

    public Band {
        if (!(width >= 0
                && share >= 0
                && shrink >= 0
                && low <= high
                && least >= 0
                && least <= width
                && Double.isFinite(width + share + shrink))) {
            throw new IllegalArgumentException("not a band: width %s, share %s, range %s to %s, shrink %s down to %s"
                    .formatted(width, share, low, high, shrink, least));
        }
    }

    /** A band that narrows down to 0. */
    public Band(double width, double share, double low, double high, double shrink) {
        this(width, share, low, high, shrink, 0);
    }

    /** The band that reaches from any value to the nearer of two walls, or is {@code least} if that is more. */
    public static Band between(double low, double high, double least) {
        double half = high / 2 - low / 2;
        return half > least && Double.isFinite(half)
                ? new Band(half, 0, low + half, low + half, 1, least)
                : fixed(least);
    }

    /** A band that is safe at any value. */
    public static Band fixed(double width) {
        return new Band(width, 0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
    }

    /** A band that is at no value wider than this or the other, and so is safe wherever either is. */
    public Band within(Band other) {
        double narrowest = Math.min(width, other.width);
        double leastShare = Math.min(share, other.share);
        double kept = Math.min(farAway(), other.farAway());
        double from = Math.max(lowAt(narrowest), other.lowAt(narrowest));
        double to = Math.min(highAt(narrowest), other.highAt(narrowest));
        double steepest = Math.max(shrink, other.shrink);
        if (from > to) {
            // Between two ranges that do not meet, each is half the gap away.
            narrowest -= steepest * (from - to) / 2;
            from = from / 2 + to / 2;
            to = from;
        } else if (leastShare == 0 && shrink != other.shrink && Math.min(shrink, other.shrink) > 0) {
            // It need only narrow fast enough to end where the first of the two does.
            double run = Math.min(from - Math.max(lowAt(0), other.lowAt(0)), Math.min(highAt(0), other.highAt(0)) - to);
            double gentlest = Math.min(shrink, other.shrink);
            double needed = narrowest / run;
            steepest = needed <= gentlest * (1 + ROUNDING) ? gentlest : needed < steepest ? needed : steepest;
        }
        return narrowest >= kept && narrowest + leastShare > 0 && !Double.isNaN(from)
                ? new Band(narrowest, leastShare, from, to, steepest, kept)
                : fixed(kept);
    }

    /** Whether it is nowhere wider than another, but for rounding. Both are straight between their corners. */
    public boolean isWithin(Band other) {
        return share <= other.share
                && farAway() <= other.farAway()
                && DoubleStream.of(low, high, other.lowAt(other.least), other.highAt(other.least))
                        .filter(Double::isFinite)
                        .allMatch(corner -> at(corner) <= other.at(corner) + ROUNDING * width)
                && width <= other.width;
    }

    private double farAway() {
        return shrink == 0 ? width : least;
    }

    /** The highest value at which it is at least this wide. */
    private double highAt(double wide) {
        return shrink == 0 ? Double.POSITIVE_INFINITY : high + (width - wide) / shrink;
    }

    private double lowAt(double wide) {
        return shrink == 0 ? Double.NEGATIVE_INFINITY : low - (width - wide) / shrink;
    }

    /** The band to state with this value. */
    public double at(double value) {
        double outside = Math.max(0, Math.max(low - value, value - high));
        double band = width + share * Math.abs(value) - shrink * outside;
        return band > least && Double.isFinite(band) ? band : least;
    }
}
