package io.polyband.cli.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.query.Alert;
import io.polyband.record.Cost;
import io.polyband.record.Stats;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StandingResultsTest {
    private static Result result(String query, long ts, long run, Result.Status status, double value) {
        return new Result(query, ts, status, value, 1, null, false, null, Map.of()).inRun(run);
    }

    private static Optional<Snapshot> snapshot(Moment moment, List<Result> topic) {
        StandingResults results = new StandingResults(List.of(), moment.time() + 1);
        results.moveTo(moment);
        topic.forEach(result -> results.accept(result, new byte[0]));
        return results.snapshot();
    }

    private static List<Result> resultsOf(Optional<Snapshot> snapshot) {
        return snapshot.orElseThrow().entries().stream()
                .map(Snapshot.Entry::result)
                .toList();
    }

    /** Runs go back to a checkpoint, publish every query from there, and may be followed by stray records of the run before. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void atEveryTimeItGivesWhatTheRulesOfVoidingAndOfRunsLeave(int seed) {
        Random random = new Random(seed);
        List<Result> topic = new ArrayList<>();
        long time = 0;
        for (long run = 1; run <= 6; run++) {
            time = Math.max(0, time - random.nextInt(30));
            for (int step = 0; step < 40; step++, time++) {
                for (String query : List.of("a", "b", "c")) {
                    if (step == 0 || random.nextInt(4) == 0) {
                        topic.add(result(query, time, run, Result.Status.OK, topic.size()));
                    }
                    if (run > 1 && random.nextInt(10) == 0) {
                        topic.add(result(query, time + random.nextInt(9) - 4, run - 1, Result.Status.OK, -1));
                    }
                }
            }
        }
        Map<String, NavigableMap<Long, Result>> valid = new TreeMap<>();
        Map<String, Long> runs = new HashMap<>();
        for (Result result : topic) {
            if (runs.merge(result.query(), result.run(), Math::max) == result.run()) {
                NavigableMap<Long, Result> own = valid.computeIfAbsent(result.query(), query -> new TreeMap<>());
                own.tailMap(result.ts(), true).clear();
                own.put(result.ts(), result);
            }
        }

        for (long at = 0; at < time; at++) {
            long asked = at;
            assertThat(resultsOf(snapshot(new Moment(6, at, false), topic)))
                    .isEqualTo(valid.values().stream()
                            .map(own -> own.floorEntry(asked).getValue())
                            .toList());
        }
    }

    @Test
    void aRemovedQueryIsLeftOutAndOneThatTheNewRunLacksIsNotOk() {
        List<Result> topic = List.of(
                result("forgotten", 1, 1, Result.Status.OK, 1),
                result("removed", 1, 1, Result.Status.OK, 1),
                result("removed", 2, 1, Result.Status.REMOVED, Double.NaN),
                result("kept", 5, 2, Result.Status.OK, 2));

        assertThat(resultsOf(snapshot(new Moment(2, 9, false), topic)))
                .extracting(result -> result.query() + " " + result.status())
                .containsExactly("forgotten STALE", "kept OK");
    }

    @Test
    void aTimeBetweenTheEndOfOneRunAndAStartWithoutStateIsNotOk() {
        Result raised = new Result("a", 1, Result.Status.OK, 1, 1, null, false, null, Map.of("low", Alert.Verdict.NO));
        List<Result> topic = List.of(
                raised.inRun(1), result("b", 10, 1, Result.Status.OK, 1), result("a", 50, 2, Result.Status.OK, 2));

        assertThat(resultsOf(snapshot(new Moment(2, 10, false), topic)))
                .allMatch(result -> result.status() == Result.Status.OK);
        assertThat(resultsOf(snapshot(new Moment(2, 30, false), topic)))
                .allMatch(result -> result.status() == Result.Status.STALE)
                .first()
                .extracting(Result::alerts)
                .isEqualTo(Map.of("low", Alert.Verdict.UNCERTAIN));
    }

    @Test
    void repeatsAtARestingClockTakeNoRoomAndStillCountWhenTicksComeAgain() {
        Moment rest = new Moment(1, 9, true);
        StandingResults results = new StandingResults(List.of(), Long.MAX_VALUE);
        results.moveTo(rest);
        IntStream.range(0, 1_000)
                .forEach(repeat -> results.accept(result("a", 10, 1, Result.Status.OK, 1), new byte[0]));
        results.moveTo(rest.after(new Stats(Totals.ZERO, 0, 0, Cost.ZERO, 9, false, 1, 0, 0, null)));

        assertThat(results.held()).isOne();
        assertThat(resultsOf(results.snapshot())).hasSize(1);
    }

    @Test
    void aRestingClockTakesInTheResultsOfTheMillisecondAfterIt() {
        List<Result> topic =
                List.of(result("a", 1, 1, Result.Status.OK, 1), result("added", 10, 1, Result.Status.OK, 2));

        assertThat(resultsOf(snapshot(new Moment(1, 9, false), topic))).hasSize(1);
        assertThat(snapshot(new Moment(1, 9, true), topic).orElseThrow()).satisfies(snapshot -> {
            assertThat(snapshot.ts()).isEqualTo(10);
            assertThat(snapshot.entries()).hasSize(2);
        });
    }

    @Test
    void noCellOfTheCsvIsAFormulaButANegativeValueStaysANumber() throws IOException {
        List<Result> topic = Stream.of("=1+1", " @SUM(A1)", "a;=cmd", "-x", "plain, \"quoted\"")
                .map(id -> result(id, 0, 1, Result.Status.OK, -0.00000125))
                .toList();
        StringWriter csv = new StringWriter();
        SnapshotCsv.write(snapshot(new Moment(1, 0, false), topic).orElseThrow(), csv);

        assertThat(CsvReader.builder().ofNamedCsvRecord(csv.toString()).stream())
                .allMatch(row -> row.getField("value").equals("-0.00000125"))
                .extracting(row -> row.getField("query"))
                .containsExactly("' @SUM(A1)", "'-x", "'=1+1", "a;'=cmd", "plain, \"quoted\"");
    }
}
