package io.polyband.solver.joint;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.band.BandSettings;
import io.polyband.filter.Filter;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import io.polyband.solver.Replay;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChoicesTest {
    private static final List<String> SENSORS =
            IntStream.range(0, 16).mapToObj(number -> "s" + number).toList();

    /** The sensors start together. With a pull back to the middle they stay within a few bounds of each other. */
    @ParameterizedTest
    @CsvSource({"0.1, 0", "0.3, 0", "0.1, 0.0005", "0.3, 0.005"})
    void theGreatestOfSixteenCostsFarLessThanSixteenQueries(double step, double pull) {
        List<Tick> ticks = wander(step, pull);
        int separate = cost(ticks, SENSORS.toArray(String[]::new));

        assertThat((double) cost(ticks, "max(" + String.join(", ", SENSORS) + ")") / separate)
                .isLessThan(0.6);
        assertThat((double) cost(ticks, "3 - min(" + String.join(", ", SENSORS) + ")") / separate)
                .isLessThan(0.6);
    }

    /** These end within three bounds of each other, so nearly all are near the lead for most of the time. */
    @Test
    void theGreatestOfSixteenThatHardlyPartStillCostsLess() {
        List<Tick> ticks = wander(0.03, 0);

        assertThat(cost(ticks, "max(" + String.join(", ", SENSORS) + ")"))
                .isLessThan(cost(ticks, SENSORS.toArray(String[]::new)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1000*max(s0 - 400, 0)",
                "if(s0 > 0, 1, s1*s2)",
                "if(s0 > 400 and s1 > 100, s2, 0)",
                "clamp(s0*s1/s2, 1000, 2000)",
                "max(s0 - 400, 0) + 3*max(20 - s1, 0) + min(s2, 5)"
            })
    void itemsThatCannotMatterSayNextToNothing(String formula) {
        assertThat(cost(wander(0.1, 0), formula)).isLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if(s0 > 100, s1, 2*s2)",
                "max(s0*s3, s1*s3, s2*s3)/100",
                "max(s0, s1, s2) - min(s0, s1, s2)",
                "max(s0 - 100, 0) + max(100 - s1, 0) + s2",
                "default(none, s0) + default(s1, s2)"
            })
    void aChoiceThatKeepsTurningStaysWithinItsBoundOnFewTicks(String formula) {
        List<Tick> ticks = wander(0.05, 0.0005);

        assertThat(cost(ticks, formula)).isLessThan(ticks.size() / SENSORS.size() / 4);
    }

    @Test
    void aFencedItemKeepsTheBoundWithNoFeedbackAtAll() {
        List<Tick> ticks =
                IntStream.range(0, 500).mapToObj(ts -> new Tick("x", ts, ts)).toList();
        AtomicInteger bands = new AtomicInteger();

        Replay replay = Replay.of(
                List.of(Query.of("q", "max(x - 400, 0)", Bound.absolute(5))),
                ticks,
                Policies.create(BandSettings.DEFAULTS),
                () -> bands.incrementAndGet() == 1 ? 0 : Filter.NEVER);

        assertThat(replay.audit()).isEqualTo(new Audit.Report(0, 1, null));
        assertThat(replay.messages()).isLessThan(80);
    }

    private static int cost(List<Tick> ticks, String... formulas) {
        List<Query> queries = Stream.of(formulas)
                .map(formula -> Query.of(formula, formula, Bound.absolute(1)))
                .toList();
        Replay replay = Replay.of(queries, ticks, Policies.create(BandSettings.DEFAULTS), () -> 0);
        assertThat(replay.audit()).isEqualTo(new Audit.Report(0, 1, null));

        return replay.messages();
    }

    private static List<Tick> wander(double step, double pull) {
        Random random = new Random(1);
        double[] values = new double[SENSORS.size()];
        List<Tick> ticks = new ArrayList<>();
        for (int ts = 0; ts < 10_000; ts++) {
            for (int sensor = 0; sensor < values.length; sensor++) {
                values[sensor] += step * random.nextGaussian() - pull * values[sensor];
                ticks.add(new Tick(SENSORS.get(sensor), ts, 100 + values[sensor]));
            }
        }
        return ticks;
    }
}
