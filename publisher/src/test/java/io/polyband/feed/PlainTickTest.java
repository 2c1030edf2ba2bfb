package io.polyband.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Tick;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainTickTest {
    private static final String MUTATIONS = "0019.-+eE\"\\{},: \t\u007f\u00e4x";

    private final Random random = new Random(1);

    @Test
    void aPlainRecordGivesTheVeryTickThatTheJsonParserGives() {
        for (int round = 0; round < 100_000; round++) {
            byte[] record = plainRecord().getBytes(ISO_8859_1);

            assertThat(PlainTick.read(record)).isEqualTo(TickJson.parse(record, -1));
        }
    }

    @Test
    void aDamagedRecordIsLeftToTheJsonParserUnlessThatWouldReadItAlike() {
        int taken = 0;
        for (int round = 0; round < 300_000; round++) {
            StringBuilder text = new StringBuilder(plainRecord());
            int at = random.nextInt(text.length());
            char other = MUTATIONS.charAt(random.nextInt(MUTATIONS.length()));
            switch (random.nextInt(4)) {
                case 0 -> text.setCharAt(at, other);
                case 1 -> text.insert(at + 1, other);
                case 2 -> text.deleteCharAt(at);
                default -> text.setLength(at);
            }
            byte[] record = text.toString().getBytes(ISO_8859_1);

            Tick tick = PlainTick.read(record);
            if (tick != null) {
                taken++;
                assertThat(tick).as("%s", text).isEqualTo(TickJson.parse(record, -1));
            }
        }
        assertThat(taken).isBetween(10_000, 100_000);
    }

    private String plainRecord() {
        String space = random.nextBoolean() ? " " : "";
        BigDecimal value = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(-3, 22));
        return "{\"item\":_\"s%d.bid\",_\"ts\":_%d,_\"value\":_%s}"
                .replace("_", space)
                .formatted(random.nextInt(100), random.nextLong() >>> random.nextInt(17, 64), value.toPlainString());
    }
}
