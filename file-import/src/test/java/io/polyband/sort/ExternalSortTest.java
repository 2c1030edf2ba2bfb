package io.polyband.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExternalSortTest {
    private record Entry(long key, String text) {}

    /** So heavy that a run holds a few entries only. */
    private static final class Format implements EntryFormat<Entry> {
        @Override
        public long key(Entry entry) {
            return entry.key();
        }

        @Override
        public void write(Entry entry, Bytes out) {
            out.next(Long.BYTES).putLong(entry.key());
            out.putArray(entry.text().getBytes(UTF_8));
        }

        @Override
        public Entry read(Bytes in) {
            return new Entry(in.next(Long.BYTES).getLong(), new String(in.getArray(), UTF_8));
        }

        @Override
        public int weight(Entry entry) {
            return 1 << 20;
        }
    }

    @Test
    void entriesOfAnySizeComeBackByKeyAndThenInTheOrderInWhichTheyWereAdded() {
        Random random = new Random(1);
        List<Entry> entries = new ArrayList<>();
        for (int index = 0; index < 10_000; index++) {
            int length = random.nextInt(500) == 0 ? 100_000 : random.nextInt(300);
            entries.add(new Entry(random.nextInt(100) - 50, index + "x".repeat(length)));
        }

        try (ExternalSort<Entry> sort = new ExternalSort<>(new Format())) {
            entries.forEach(sort::add);

            assertThat(Stream.generate(sort::next).takeWhile(Objects::nonNull).toList())
                    .isEqualTo(entries.stream()
                            .sorted(Comparator.comparingLong(Entry::key))
                            .toList());
        }
    }
}
