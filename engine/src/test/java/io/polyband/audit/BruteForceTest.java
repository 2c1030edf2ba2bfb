package io.polyband.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.MissedAlert;
import io.polyband.audit.Finding.Stretch;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.query.Alert;
import io.polyband.query.Alert.Verdict;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random ticks and results, judged anew at every millisecond. Small whole numbers keep the arithmetic exact. */
class BruteForceTest {
    private static final int END = 40;
    private static final List<String> FORMULAS = List.of("x", "x + y", "x*y - x", "abs(x - y)", "2*x - y*y");

    @Property(tries = 2_000, seed = "1")
    void theFalseStretchesAndTheCountsAreThoseOfEveryMillisecondInTheWindow(@ForAll long seed) {
        Random random = new Random(seed);
        World world = World.random(random);
        long from = random.nextInt(END / 2);
        long to = from + random.nextInt(END / 2);
        Case run = world.asCase();

        Summary summary = run.audit(from, to);

        assertThat(run.found(FalseStretch.class).stream().map(Finding::stretch))
                .containsExactlyElementsOf(stretches(from, to, world::isFalse));
        long[] tickTimes = world.ticks.stream()
                .mapToLong(Tick::ts)
                .filter(ts -> ts >= from && ts <= to)
                .distinct()
                .toArray();
        long[] checked = LongStream.of(tickTimes.length == 0 ? new long[] {to} : tickTimes)
                .filter(ts -> !Double.isNaN(world.truth(ts)))
                .toArray();
        assertThat(summary.checked()).isEqualTo(checked.length);
        assertThat(summary.ok())
                .isEqualTo(LongStream.of(checked)
                        .filter(ts -> world.status(ts) == Status.OK)
                        .count());
    }

    @Property(tries = 2_000, seed = "2")
    void theMissedAlertsAreThoseOfEveryMillisecond(@ForAll long seed) {
        World world = World.random(new Random(seed));
        Case run = world.asCase();

        run.auditTo(END);

        LongPredicate unanswered =
                ts -> world.isPast(ts) && world.standing(ts) != null && world.said(ts) != Verdict.YES;
        assertThat(run.found(MissedAlert.class).stream().map(Finding::stretch))
                .containsExactlyElementsOf(stretches(0, END, unanswered).stream()
                        .filter(stretch -> LongStream.range(stretch.from(), stretch.ongoing() ? END + 1 : stretch.to())
                                .anyMatch(world::missesAlert))
                        .toList());
    }

    @Property(tries = 1_000, seed = "3")
    void theCorrectedHistoryKeepsThePromiseAndOkShareIsThatOfReplay(@ForAll long seed) {
        World world = World.random(new Random(seed));
        Case run = world.asCase();

        Summary summary = run.auditTo(END);

        List<Result> history = run.history.stream().map(Case.Line::result).toList();
        assertThat(history).isSortedAccordingTo(Comparator.comparingLong(Result::ts));
        World corrected = new World(world.query, world.ticks, history);
        assertThat(stretches(0, END, corrected::isFalse)).isEmpty();
        assertThat(stretches(0, END, ts -> corrected.isPast(ts) && corrected.missesAlert(ts)))
                .isEmpty();
        List<Tick> inOrder =
                world.ticks.stream().sorted(Comparator.comparingLong(Tick::ts)).toList();
        assertThat(summary.okShare())
                .isEqualTo(Audit.of(Workload.of(List.of(world.query)), inOrder.iterator(), world.written)
                        .okShare());
    }

    private static List<Stretch> stretches(long from, long to, LongPredicate holds) {
        List<Stretch> stretches = new ArrayList<>();
        for (long start = from; start <= to; start++) {
            long end = start;
            while (end <= to && holds.test(end)) {
                end++;
            }
            if (end > start) {
                stretches.add(new Stretch(start, Math.min(end, to), end > to));
                start = end;
            }
        }
        return stretches;
    }

    private record World(Query query, List<Tick> ticks, List<Result> written) {
        static World random(Random random) {
            Alert alert = new Alert("a", random.nextBoolean(), random.nextInt(4) + 0.5);
            Query query = Query.of(
                    "q", FORMULAS.get(random.nextInt(FORMULAS.size())), Bound.absolute(3), null, List.of(alert));
            List<Tick> ticks = new ArrayList<>();
            for (int count = 1 + random.nextInt(30); count > 0; count--) {
                String item = List.of("x", "y", "unread").get(random.nextInt(3));
                ticks.add(
                        new Tick(item, random.nextInt(END), random.nextInt(12) == 0 ? Double.NaN : random.nextInt(5)));
            }
            List<Result> written = new ArrayList<>();
            for (long ts = random.nextInt(5); ts < END; ts = Math.max(0, ts + random.nextInt(11) - 3)) {
                Status status = Status.values()[random.nextInt(4)];
                boolean decides = status == Status.OK || status == Status.DEGRADED;
                Verdict verdict = decides ? Verdict.values()[random.nextInt(3)] : Verdict.UNCERTAIN;
                double value = status == Status.UNKNOWN ? Double.NaN : random.nextInt(5);
                double error = status == Status.UNKNOWN ? Double.NaN : random.nextInt(4) + 0.25;
                written.add(Case.result(ts, status, value, error, Map.of("a", verdict))
                        .inRun(1 + written.size() / 4 + random.nextInt(2)));
            }
            return new World(query, ticks, written);
        }

        Case asCase() {
            Case run = new Case(query);
            ticks.forEach(tick -> run.tick(tick, false));
            written.forEach(run::publish);
            return run;
        }

        double truth(long ts) {
            return query.compile()
                    .valueAt(query.compile().items().stream()
                            .mapToDouble(item -> ticks.stream()
                                    .filter(tick -> tick.item().equals(item) && tick.ts() <= ts)
                                    .reduce((one, other) -> other.ts() >= one.ts() ? other : one)
                                    .map(Tick::value)
                                    .orElse(Double.NaN))
                            .toArray());
        }

        Result standing(long ts) {
            return Audit.standing(written).stream()
                    .filter(result -> result.ts() <= ts)
                    .reduce((earlier, later) -> later)
                    .orElse(null);
        }

        Status status(long ts) {
            return standing(ts) == null ? null : standing(ts).status();
        }

        Verdict said(long ts) {
            return standing(ts) == null
                    ? Verdict.UNCERTAIN
                    : standing(ts).alerts().get("a");
        }

        boolean isPast(long ts) {
            Alert alert = query.alerts().get(0);
            return alert.above() ? truth(ts) > alert.threshold() : truth(ts) < alert.threshold();
        }

        boolean isFalse(long ts) {
            Result result = standing(ts);
            return result != null
                    && result.hasValue()
                    && (!(Math.abs(truth(ts) - result.value()) <= result.error())
                            || (result.status() == Status.OK && result.error() > 3)
                            || said(ts) == (isPast(ts) ? Verdict.NO : Verdict.YES));
        }

        /** For a time at which the truth is past the threshold. */
        boolean missesAlert(long ts) {
            long earlier = ts;
            while (isPast(earlier) && said(earlier) == Verdict.UNCERTAIN) {
                earlier--;
            }
            boolean blind = status(ts) == Status.STALE || status(ts) == Status.UNKNOWN;
            return said(ts) == Verdict.NO || (blind && !(isPast(earlier) && said(earlier) == Verdict.YES));
        }
    }
}
