package io.polyband.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Band;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class AdviceJsonTest {

    @Test
    void aBandIsWrittenWithoutTheNumbersThatDoNotMatterAndReadBack() {
        Map<String, Band> bands = new TreeMap<>(Map.of(
                "a", Band.fixed(0.8),
                "b", new Band(0, 0.01, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0),
                "c", new Band(1, 0, Double.NEGATIVE_INFINITY, 20, 0.25),
                "d", new Band(1, 0, 10, 20, 0.25, 0.4),
                "e", Band.UNREAD));
        Advice advice = new Advice(bands, null, 0, 5L);

        byte[] message = AdviceJson.write(advice);

        assertThat(new String(message, UTF_8).replace('"', '\''))
                .isEqualTo("{'bands':{'a':[0.8],'b':[0.0,0.01],'c':[1.0,0.0,null,20.0,0.25],"
                        + "'d':[1.0,0.0,10.0,20.0,0.25,0.4],'e':null},'resend':5}");
        assertThat(AdviceJson.read(message)).isEqualTo(advice);
    }
}
