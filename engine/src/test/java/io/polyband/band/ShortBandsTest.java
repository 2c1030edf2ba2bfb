package io.polyband.band;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Band;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ShortBandsTest {

    @Property(tries = 500, seed = "1")
    void aShortBandIsNowhereWiderAndInItsRangeHardlyNarrower(@ForAll long seed) {
        Random random = new Random(seed);
        double scale = Math.pow(10, random.nextInt(-12, 12));
        double low = scale * random.nextDouble(-100, 100);
        double high = low + scale * random.nextInt(2) * random.nextDouble(10);
        double width = scale * random.nextDouble(0.01, 1);
        Band band = new Band(
                width,
                random.nextInt(2) * random.nextDouble(0.1),
                low,
                high,
                random.nextInt(2) * random.nextDouble(3),
                random.nextInt(2) * width / 3);

        Band rounded = ShortBands.of(band);

        for (int trial = 0; trial < 50; trial++) {
            double anywhere = low + scale * random.nextDouble(-20, 20);
            double inside = low + random.nextDouble() * (high - low);
            assertThat(rounded.at(anywhere)).isLessThanOrEqualTo(band.at(anywhere));
            assertThat(rounded.at(inside)).isBetween(0.99 * band.at(inside), band.at(inside));
        }
    }
}
