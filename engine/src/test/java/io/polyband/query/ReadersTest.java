package io.polyband.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadersTest {
    private long comparisons;

    private final class Counted {
        final int number;

        Counted(int number) {
            this.number = number;
        }

        @Override
        public boolean equals(Object other) {
            comparisons++;
            return other instanceof Counted that && number == that.number;
        }

        @Override
        public int hashCode() {
            return number;
        }
    }

    @Test
    void replacingEveryReaderTakesAFewComparisonsEachAndKeepsEverySlot() {
        Readers<Counted> readers = new Readers<>();
        List<Counted> first = new ArrayList<>();
        for (int number = 0; number < 5_000; number++) {
            first.add(new Counted(number));
            readers.add(first.get(number), number);
        }
        Collections.shuffle(first, new Random(1));

        Map<Integer, Integer> expected = new HashMap<>();
        for (Counted reader : first) {
            readers.remove(reader);
            readers.add(new Counted(-1 - reader.number), reader.number);
            expected.put(-1 - reader.number, reader.number);
        }

        Map<Integer, Integer> slots = new HashMap<>();
        for (int index = 0; index < readers.size(); index++) {
            slots.put(readers.query(index).number, readers.slot(index));
        }
        assertThat(slots).isEqualTo(expected);
        assertThat(comparisons).isLessThan(10L * first.size());
    }
}
