package io.polyband.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.filter.Tick;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderTest extends TraceFixture {
    private static final int SEVERAL_RUNS = 2 * Spool.RUN_LENGTH + 100;
    private static final List<Path> STANDARD_INPUT = List.of(Path.of("-"));

    private final InputStream realInput = System.in;

    @AfterEach
    void restoreStandardInput() {
        System.setIn(realInput);
    }

    private static String csv(List<Tick> ticks) {
        return ticks.stream()
                .map(tick -> tick.ts() + "," + tick.item() + "," + tick.value())
                .collect(Collectors.joining("\n", "ts,item,value\n", "\n"));
    }

    @Test
    void sortsFilesTogetherAndKeepsTheOrderWithinOneTime() throws IOException {
        Random random = new Random(1);
        List<Tick> ticks = IntStream.range(0, SEVERAL_RUNS)
                .mapToObj(i -> new Tick("i" + random.nextInt(5), random.nextInt(1_000), i))
                .toList();
        List<Path> files = List.of(
                write("1.csv", csv(ticks.subList(0, 50))), write("2.csv", csv(ticks.subList(50, ticks.size()))));

        assertThat(read(files))
                .isEqualTo(ticks.stream()
                        .sorted(Comparator.comparingLong(Tick::ts))
                        .toList());
    }

    @Test
    void readsAFileThatIsNewestFirstFromItsEnd() throws IOException {
        List<Tick> ticks = IntStream.range(0, SEVERAL_RUNS)
                .mapToObj(i -> new Tick("a", i / 7, i))
                .toList();
        List<Tick> reversed = new ArrayList<>(ticks);
        Collections.reverse(reversed);

        assertThat(read(csv(reversed))).isEqualTo(ticks);
    }

    @Test
    void doesNotMixTheSharesOfAFolderOfBars() throws IOException {
        write("BRK.B.csv", "Date,Open,Close\n2025-02-13,1,2\n");
        write("SAP.csv", "Date,Open,Close\n2025-02-13,3,4\n");
        write("README.md", "Simulated prices");

        assertThatThrownBy(() -> read(List.of(folder))).hasMessageContaining("--item '{file}'");
        assertThat(read(List.of(folder), "--item", "{file}"))
                .containsExactly(tick("BRK.B", "2025-02-13T00:00:00Z", 2), tick("SAP", "2025-02-13T00:00:00Z", 4));
    }

    @ParameterizedTest
    @Timeout(30)
    @ValueSource(strings = {"ts,item,value\n%d,a,1.5\n|%d,a,1.5\n", "{\"ts\":%d,\"item\":\"a\",\"value\":1.5}\n"})
    void givesEachLineOfStandardInputAsItComes(String firstAndLater) throws IOException {
        String[] lines = firstAndLater.split("\\|", -1);
        try (PipedOutputStream source = new PipedOutputStream()) {
            System.setIn(new PipedInputStream(source));
            TickReader reader = options().open(STANDARD_INPUT, new PrintWriter(err));

            source.write(lines[0].formatted(2).getBytes(UTF_8));
            assertThat(reader.next()).isEqualTo(new Tick("a", 2, 1.5));
            source.write(lines[lines.length - 1].formatted(1).getBytes(UTF_8));
            assertThat(reader.next()).isEqualTo(new Tick("a", 1, 1.5));
        }
    }

    @Test
    void sortsStandardInputWhenAskedTo() {
        System.setIn(new ByteArrayInputStream("ts,item,value\n2,a,1\n1,a,2\n".getBytes(UTF_8)));

        try (TickReader reader = options().openSorted(STANDARD_INPUT, new PrintWriter(err))) {
            assertThat(reader.next()).isEqualTo(new Tick("a", 1, 2));
        }
    }
}
