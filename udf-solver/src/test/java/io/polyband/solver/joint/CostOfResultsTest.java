package io.polyband.solver.joint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.polyband.band.Policy;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.Replay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostOfResultsTest {

    @Test
    void aDevicesFirstBandFillsMostOfItsBoundBeforeItHasMoved() {
        JointPolicy policy = new JointPolicy(1);
        Map<String, Band> bands = new HashMap<>();
        policy.put(Query.of("heat", "device", Bound.absolute(0.5)));
        policy.observe(new Statement("device", 0, Statement.Kind.REFRESH, 62, 0, false, 1, true));

        policy.plan(0, bands::put);

        assertThat(bands.get("device").at(62)).isBetween(0.4, 0.5);
    }

    @Test
    void aDevicesBandCanBeWidenedAgainAndAgainThoughTheJobNeverSeesWhatItSaves() {
        JointPolicy policy = new JointPolicy(1);
        Map<String, Band> bands = new HashMap<>(Map.of("device", Band.EXACT));
        double value = 100;
        for (double bound = 1; bound <= 1_024; bound *= 4) {
            policy.put(Query.of("q", "device", Bound.absolute(bound)));
            for (int refresh = 0; refresh < 12; refresh++) {
                double band = bands.get("device").at(value);
                value += 1.01 * band;
                policy.observe(new Statement("device", 0, Statement.Kind.REFRESH, value, band, false, 1, true));
                policy.plan(0, bands::put);
            }

            assertThat(bands.get("device").at(value)).isBetween(0.5 * bound, bound);
        }
    }

    private static final int ITEMS = 24;
    private static final List<Query> PORTFOLIOS = portfolios();
    private static final List<Tick> WALK = walk();

    @Test
    void countingResultsHalvesTheirSumWithMessages() {
        Replay paper = replay(0, 1);
        Replay counted = replay(1, 1);

        assertThat(counted.messages()).isGreaterThan(paper.messages());
        assertThat(counted.messages() + counted.results().size())
                .isLessThan((paper.messages() + paper.results().size()) / 2);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void eightShardsThatBargainSendAboutWhatOneDoes(double resultCost) {
        assertThat((double) replay(resultCost, 8).messages())
                .isCloseTo(replay(resultCost, 1).messages(), withinPercentage(10));
    }

    @Test
    void aSourceThatFiltersForItselfGetsMostOfTheBound() {
        JointPolicy policy = new JointPolicy(1);
        Map<String, Band> bands = new HashMap<>();
        policy.put(Query.of("q", "device + feed", Bound.absolute(1)));
        policy.observe(new Statement("device", 0, Statement.Kind.REFRESH, 100, 0, false, 1, true));
        policy.observe(new Statement("feed", 0, Statement.Kind.REFRESH, 100, 0, false, 1, false));

        policy.plan(0, bands::put);

        // Minimising 100/d² + 1/f² for a given d + f gives d/f = 100^(1/3).
        assertThat(bands.get("device").width() / bands.get("feed").width())
                .isCloseTo(Math.cbrt(100), withinPercentage(5));
    }

    private static Replay replay(double resultCost, int shards) {
        Replay replay = Replay.of(
                PORTFOLIOS,
                WALK,
                Stream.<Policy>generate(() -> new JointPolicy(resultCost))
                        .limit(shards)
                        .toList(),
                () -> 0);
        assertThat(replay.audit()).isEqualTo(new Audit.Report(0, 1, null));
        return replay;
    }

    private static List<Query> portfolios() {
        Random random = new Random(1);
        return IntStream.range(0, 100)
                .mapToObj(number -> Query.of(
                        "q" + number,
                        random.ints(0, ITEMS)
                                .distinct()
                                .limit(6)
                                .mapToObj(item -> "i" + item)
                                .collect(Collectors.joining(" + ")),
                        Bound.absolute(6)))
                .toList();
    }

    private static List<Tick> walk() {
        Random random = new Random(2);
        double[] values = new double[ITEMS];
        List<Tick> ticks = new ArrayList<>();
        for (int ts = 0; ts < 100_000; ts++) {
            int item = ts % ITEMS;
            values[item] += (0.05 + 0.005 * item) * random.nextGaussian();
            ticks.add(new Tick("i" + item, ts, 100 + values[item]));
        }
        return ticks;
    }
}
