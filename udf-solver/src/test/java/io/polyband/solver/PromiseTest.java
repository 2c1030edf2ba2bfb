package io.polyband.solver;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.band.BandSettings;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Step;
import io.polyband.expression.RandomFormula;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.FilterSettings;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.filter.TickOutcome;
import io.polyband.loop.Audit;
import io.polyband.loop.LocalLoop;
import io.polyband.loop.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** No result is false, whatever the formula, the values, the order of arrival and the bands. */
class PromiseTest {
    private static final int LATENESS = 25;

    @Property(tries = 200, seed = "1")
    void withBandsThatComeAtOnceJointIsNeverDegradedWhereExactIsOk(@ForAll long seed) {
        Scenario scenario = Scenario.random(new Random(seed));

        List<Result> joint = replay(scenario, BandSettings.PolicyName.JOINT, () -> 0);
        List<Result> exact = replay(scenario, BandSettings.PolicyName.EXACT, () -> 0);

        scenario.assertNoFalseResult(joint);
        scenario.assertNoFalseResult(exact);
        assertThat(audit(scenario, joint).okShare())
                .as("%s", scenario.queries())
                .isGreaterThanOrEqualTo(audit(scenario, exact).okShare());
    }

    @Property(tries = 150, seed = "2")
    void bandsThatAreLateOrLostFalsifyNothing(@ForAll long seed) {
        Random random = new Random(seed);
        Scenario scenario = Scenario.random(random);

        List<Result> results = replay(
                scenario,
                BandSettings.PolicyName.JOINT,
                () -> random.nextInt(4) == 0 ? Filter.NEVER : random.nextInt(200));

        scenario.assertNoFalseResult(results);
        assertThat(audit(scenario, results).violations()).isZero();
    }

    @Property(tries = 400, seed = "3")
    void shuffledTicksUnevenLanesAndWrongOrRepeatedBandsFalsifyNothing(@ForAll long seed) {
        Random random = new Random(seed);
        Scenario scenario = Scenario.random(random);
        List<Result> results = new ArrayList<>();
        Coordinator coordinator = new Coordinator(results::add);
        scenario.queries().forEach(coordinator::put);
        List<Statement> said = new ArrayList<>();
        List<Filter> lanes = List.of(filter(said, 0), filter(said, 1));

        Band band = Band.EXACT;
        for (Arrival arrival : shuffled(scenario.ticks(), random)) {
            Filter lane = lanes.get(arrival.tick().item().hashCode() % 2);
            assertThat(lane.offer(arrival.tick(), arrival.rank())).isEqualTo(TickOutcome.ON_TIME);
            if (random.nextInt(10) == 0) {
                band = random.nextBoolean() ? band : wrongBand(random);
                lane.apply(arrival.tick().item(), band, lane.clock() + 1);
            }
            if (random.nextInt(3) == 0) {
                lane.advance(arrival.at() - LATENESS - 1);
            }
        }
        lanes.forEach(lane -> lane.advance(1_000_000));
        said.stream()
                .collect(Collectors.groupingBy(Statement::ts, TreeMap::new, Collectors.toList()))
                .forEach((ts, statements) -> coordinator.take(new Step(ts, statements, List.of())));

        scenario.assertNoFalseResult(results);
    }

    @Property(tries = 50, seed = "4")
    void theAuditCatchesAResultThatIsMissing(@ForAll long seed) {
        Statistics.coverage(removals -> removals.check(true).count(count -> count >= 30));
        Scenario scenario = Scenario.random(new Random(seed));
        List<Result> results = new ArrayList<>(replay(scenario, BandSettings.PolicyName.EXACT, () -> 0));
        // Under exact, an ok result that follows another of its query means that the value had left that one.
        Map<String, Result> last = new HashMap<>();
        for (Result result : List.copyOf(results)) {
            Result before = last.put(result.query(), result);
            if (before != null
                    && before.hasValue()
                    && Math.abs(result.value() - before.value()) > 1.01 * before.error()) {
                results.remove(result);
                assertThat(audit(scenario, results).violations()).isPositive();
                Statistics.collect(true);
                return;
            }
        }
        Statistics.collect(false);
    }

    /** The rank keeps ticks of one timestamp in their order, as offsets would. */
    private record Arrival(long at, Tick tick, int rank) {}

    private static Filter filter(List<Statement> said, int lane) {
        Filter filter = new Filter(new FilterSettings(item -> 40, 0, Filter.NEVER), said::add);
        RandomFormula.ITEMS.stream().filter(item -> item.hashCode() % 2 == lane).forEach(filter::watch);
        return filter;
    }

    private static List<Arrival> shuffled(List<Tick> ticks, Random random) {
        List<Arrival> arrivals = new ArrayList<>();
        ticks.forEach(
                tick -> arrivals.add(new Arrival(tick.ts() + random.nextInt(LATENESS + 1), tick, arrivals.size())));
        arrivals.sort(Comparator.comparingLong(Arrival::at));
        return arrivals;
    }

    private static Band wrongBand(Random random) {
        double low = random.nextDouble(-10, 10);
        return new Band(
                Math.pow(10, random.nextDouble(-4, 2)),
                random.nextInt(2) * 0.01,
                low,
                low + 5,
                random.nextInt(2) * 0.1);
    }

    private static List<Result> replay(Scenario scenario, BandSettings.PolicyName policy, LocalLoop.Delay delay) {
        return Replay.of(
                        scenario.queries(),
                        scenario.ticks(),
                        Policies.create(BandSettings.DEFAULTS.withPolicy(policy)),
                        delay)
                .results();
    }

    private static Audit.Report audit(Scenario scenario, List<Result> results) {
        return Audit.of(Workload.of(scenario.queries()), scenario.ticks().iterator(), results);
    }
}
