package io.polyband.band;

import io.polyband.filter.Band;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Rounds a band to a few digits, for a link on which bytes count. It gets a little narrower, and nowhere wider. */
final class ShortBands {
    private static final MathContext DOWN = new MathContext(4, RoundingMode.DOWN);
    private static final MathContext UP = new MathContext(4, RoundingMode.UP);

    /** Rounding an end of the range inwards takes at most this share off the band beyond it. */
    private static final double LOSS_AT_AN_END = 1e-3;

    private ShortBands() {}

    static Band of(Band band) {
        double low = end(band, band.low(), RoundingMode.CEILING);
        double high = end(band, band.high(), RoundingMode.FLOOR);
        double shrink = rounded(band.shrink(), UP);
        return new Band(
                rounded(band.width(), DOWN),
                rounded(band.share(), DOWN),
                low <= high ? low : band.low(),
                low <= high ? high : band.high(),
                Double.isFinite(shrink) ? shrink : band.shrink(),
                rounded(band.least(), DOWN));
    }

    private static double end(Band band, double end, RoundingMode inwards) {
        double places = Math.ceil(-Math.log10(LOSS_AT_AN_END * band.at(end) / band.shrink()));
        return Double.isFinite(end + places)
                ? BigDecimal.valueOf(end).setScale((int) places, inwards).doubleValue()
                : end;
    }

    private static double rounded(double number, MathContext digits) {
        return BigDecimal.valueOf(number).round(digits).doubleValue();
    }
}
