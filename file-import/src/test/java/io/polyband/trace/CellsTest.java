package io.polyband.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.filter.Tick;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest extends TraceFixture {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1739457060",
                "1739457060.0004",
                "1739457060000",
                "1739457060000999",
                "1739457060000999999",
                "2025-02-13T14:31:00Z",
                "2025-02-13 15:31:00.000+01:00",
                "2025-02-13 09:31 -0500",
                "2025/02/13 14:31:00 UTC",
                "13.02.25 14:31",
                "2/13/2025 2:31:00 PM",
                "13-Feb-2025 14:31",
                "Thu, 13 Feb 2025 14:31:00 GMT",
                "Feb 13, 2025 2:31 pm",
                "20250213 143100",
                "20250213T143100Z",
                "20250213143100",
                "202502131431"
            })
    void readsEachSpellingOfATime(String time) throws IOException {
        assertThat(read("time;a\n" + time + ";1\n")).containsExactly(tick("a", "2025-02-13T14:31:00Z", 1));
    }

    @Test
    void aNumberUnderTsIsMillisecondsUnlessAFlagSaysOtherwise() throws IOException {
        String seconds = "ts,item,value\n1739457060,a,1\n";

        assertThat(read(seconds).get(0).ts()).isEqualTo(1_739_457_060L);
        assertThat(err.toString()).contains("--ts-unit s");
        assertThat(read(seconds, "--ts-unit", "s").get(0).ts()).isEqualTo(1_739_457_060_000L);
        assertThatThrownBy(() -> read("ts,item,value\n1739457060000000000,a,1\n"))
                .hasMessageContaining("--ts-unit ns");
    }

    @Test
    void timesOfOneMinuteKeepTheirOwnSecondsAndOffsets() throws IOException {
        String text = """
                time,a
                2025-02-13T14:31:05.5+01:00,1
                2025-02-13T14:31:06.0079+01:00,2
                2025-02-13T14:31:07+01:00,3
                2025-02-13T14:31:08Z,4
                """;

        assertThat(read(text))
                .containsExactly(
                        tick("a", "2025-02-13T13:31:05.500Z", 1),
                        tick("a", "2025-02-13T13:31:06.007Z", 2),
                        tick("a", "2025-02-13T13:31:07Z", 3),
                        tick("a", "2025-02-13T14:31:08Z", 4));
        assertThatThrownBy(() -> read(text + "2025-02-13T14:31:61Z,5")).hasMessageContaining("t.csv:6");
    }

    @Test
    void aSmallNumberNeedsItsUnit() throws IOException {
        assertThatThrownBy(() -> read("time,a\n45701.5,1\n")).hasMessageContaining("--ts-unit");
        assertThat(read("time,a\n45701.5,1\n", "--ts-unit", "excel"))
                .containsExactly(tick("a", "2025-02-13T12:00:00Z", 1));
        assertThat(read("Time (s),a\n0.25,1\n")).containsExactly(new Tick("a", 250, 1));
    }

    @Test
    void aLateRowSettlesWhetherTheDayComesFirst() throws IOException {
        String open = "date,a\n" + "01/02/2025,1\n".repeat(5_000);

        assertThatThrownBy(() -> read(open)).hasMessageContainingAll("t.csv:2", "--date-order");
        assertThat(read(open, "--date-order", "mdy")).startsWith(tick("a", "2025-01-02T00:00:00Z", 1));
        assertThat(read(open + "13/02/2025,1\n")).startsWith(tick("a", "2025-02-01T00:00:00Z", 1));
        assertThatThrownBy(() -> read(open + "13/02/2025,1\n02/14/2025,1\n")).hasMessageContaining("t.csv:5003");
    }

    @Test
    void inALongTableAnItemsSecondRowInThatHourIsTheLaterOne() throws IOException {
        String rows = "2025-10-26 0H:00,a,1\n2025-10-26 0H:00,b,1\n";
        String text = "time,meter,value\n" + rows.replace('H', '1')
                + rows.replace('H', '2').repeat(2);

        assertThat(read(text, "--zone", "Europe/Berlin"))
                .doesNotHaveDuplicates()
                .endsWith(tick("a", "2025-10-26T01:00:00Z", 1), tick("b", "2025-10-26T01:00:00Z", 1));
    }

    @Test
    void theHourThatComesTwiceFollowsTheRows() throws IOException {
        String text = "time,a\n2025-10-26 01:00,1\n2025-10-26 02:00,2\n2025-10-26 02:00,3\n2025-10-26 03:00,4\n";

        assertThat(read(text, "--zone", "Europe/Berlin"))
                .containsExactly(
                        tick("a", "2025-10-25T23:00:00Z", 1),
                        tick("a", "2025-10-26T00:00:00Z", 2),
                        tick("a", "2025-10-26T01:00:00Z", 3),
                        tick("a", "2025-10-26T02:00:00Z", 4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            1,234.5 | 1234.5
            1.234,5 | 1234.5
            1 234,5 | 1234.5
            1'234.5 | 1234.5
            12,34,567.5 | 1234567.5
            0,125 | 0.125
            $1,234.50 | 1234.5
            (12.5) | -12.5
            −1,5E-3 | -0.0015
            """)
    void readsEachSpellingOfANumber(String cell, double value) throws IOException {
        assertThat(read("ts;item;value\n1;a;" + cell)).containsExactly(new Tick("a", 1, value));
    }

    @Test
    void aLateRowSettlesTheDecimalMark() throws IOException {
        String open = "ts;item;value\n" + "1;a;1.250\n".repeat(5_000);

        assertThatThrownBy(() -> read(open)).hasMessageContaining("--decimal");
        assertThat(read(open, "--decimal", "point").get(0).value()).isEqualTo(1.25);
        assertThat(read(open + "2;a;7,5\n").get(0).value()).isEqualTo(1250);
        assertThatThrownBy(() -> read(open + "2;a;7,5\n3;a;7.5\n")).hasMessageContaining("t.csv:5003");
    }

    @Test
    void everyValueIsTheNearestDouble() throws IOException {
        Random random = new Random(1);
        List<BigDecimal> values = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(63), random.nextInt(20)))
                .limit(20_000)
                .toList();
        String rows =
                values.stream().map(value -> "1,a," + value.toPlainString()).collect(Collectors.joining("\n"));

        assertThat(read("ts,item,value\n" + rows).stream().map(Tick::value).toList())
                .isEqualTo(values.stream()
                        .map(value -> Double.parseDouble(value.toString()))
                        .toList());
    }
}
