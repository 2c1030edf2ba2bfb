package io.polyband.audit;

import static io.polyband.audit.Case.labelled;
import static io.polyband.audit.Case.ok;
import static io.polyband.audit.Case.result;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.CorrectedHistory.Origin;
import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.MissedAlert;
import io.polyband.audit.Finding.Stretch;
import io.polyband.audit.Finding.UncheckedStretch;
import io.polyband.audit.Finding.Worst;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Alert.Verdict;
import io.polyband.query.Bound;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditorTest {
    private static final Alert HOT = new Alert("hot", true, 50);
    private static final Query WITH_ALERT = Query.of("q", "x", Bound.absolute(1), null, List.of(HOT));

    @Test
    void aFalseStretchSpansRepeatedResultsAndNamesItsWorstMoment() {
        Case run = new Case(query("x")).tick("x", 10, 5).publish(ok(10, 5, 1)).publish(ok(25, 5, 1));
        run.tick(new Tick("x", 20, 7), true).tick("x", 30, 9).tick("x", 40, 8).tick("x", 50, 6);

        Summary summary = run.auditTo(60);

        assertThat(run.findings)
                .containsExactly(new FalseStretch(
                        "q", new Stretch(20, 50, false), new Worst(30, Falsehood.OUTSIDE_ERROR, 9, 5, 1), true));
        assertThat(summary).isEqualTo(new Summary(5, 5, 0, 3, 0, 10));
    }

    @Test
    void aFalseResultBetweenTwoTicksIsAViolation() {
        Case run = new Case(query("x")).tick("x", 10, 5).tick("x", 20, 5);
        run.publish(ok(10, 5, 1)).publish(ok(12, 9, 1)).publish(ok(13, 5, 1));

        assertThat(run.auditTo(20).violations()).isOne();
        assertThat(run.findings).extracting(Finding::stretch).containsExactly(new Stretch(12, 13, false));
    }

    @Test
    void neitherCancellationNorDecimalsRaiseAFalseAlarm() {
        // In doubles, 1e16 + 1 - 1e16 is 0, and 44.1 - 44 is more than 0.1.
        Case cancelling = new Case(query("x + y - z")).publish(ok(1, 1, 0.1));
        cancelling.tick("x", 1, 1e16).tick("y", 1, 1).tick("z", 1, 1e16);
        Case decimal = new Case(query("x")).tick("x", 1, 44.1).publish(ok(1, 44, 0.1));

        assertThat(cancelling.auditTo(1)).isEqualTo(new Summary(1, 1, 0, 0, 0, 1));
        assertThat(decimal.auditTo(1)).isEqualTo(new Summary(1, 1, 0, 0, 0, 1));
    }

    @Test
    void aMissOfOnePartInAMillionMillionIsFound() {
        Case run = new Case(query("x")).tick("x", 1, 1e6 + 1 + 1e-6).publish(ok(1, 1e6, 1));

        assertThat(run.auditTo(1).violations()).isOne();
    }

    @Test
    void aTickWithABandFalsifiesOnlyWhatLiesWhollyOutsideIt() {
        Case run = new Case(query("x")).publish(ok(1, 10, 1));
        run.tick(new Tick("x", 1, 12, 1.5, 100), false).tick(new Tick("x", 2, 12, 0.5, 100), false);

        run.auditTo(3);

        assertThat(run.findings).extracting(Finding::stretch).containsExactly(new Stretch(2, 3, true));
    }

    @Test
    void aBandThatHoldsAPoleLeavesTheResultUnchecked() {
        Case run = new Case(query("1/x")).publish(ok(1, 2, 1)).tick(new Tick("x", 1, 0, 1, 100), false);

        run.auditTo(3);

        assertThat(run.findings)
                .containsExactly(new UncheckedStretch("q", new Stretch(1, 3, true), Obstacle.UNDECIDABLE));
    }

    @Test
    void aValueWithoutATruthAWrongVerdictAndAnOkAboveTheBoundAreFalse() {
        Case run =
                new Case(WITH_ALERT).publish(hot(1, Status.OK, 40, Verdict.NO)).tick("x", 2, 40);
        run.publish(hot(3, Status.OK, 40, Verdict.YES)).publish(ok(4, 40, 1));
        run.publish(ok(5, 40, 2)).publish(result(6, Status.DEGRADED, 40, 2, Map.of()));
        run.tick("x", 7, NaN);

        run.auditTo(8);

        assertThat(run.found(FalseStretch.class))
                .extracting(
                        found -> found.stretch().from(), found -> found.worst().falsehood())
                .containsExactly(
                        tuple(1L, Falsehood.UNDEFINED),
                        tuple(3L, Falsehood.WRONG_VERDICT),
                        tuple(5L, Falsehood.ABOVE_BOUND),
                        tuple(7L, Falsehood.UNDEFINED));
    }

    @Test
    void anAlertIsMissedWhileItsQueryIsStaleEvenIfTheValueStaysTrue() {
        Case run = new Case(WITH_ALERT).tick("x", 10, 49.5).publish(hot(10, Status.STALE, 49.5, Verdict.UNCERTAIN));
        run.tick("x", 20, 50.25).tick("x", 30, 50.5).tick("x", 40, 50);

        assertThat(run.auditTo(50).violations()).isZero();
        assertThat(run.findings).containsExactly(new MissedAlert("q", new Stretch(20, 40, false), HOT, 50.5));
    }

    @Test
    void uncertainNearTheThresholdIsNoMiss() {
        Case run = new Case(WITH_ALERT).tick("x", 10, 50.5).publish(hot(10, Status.OK, 50, Verdict.UNCERTAIN));

        assertThat(run.auditTo(20).checked()).isOne();
        assertThat(run.findings).isEmpty();
    }

    @Test
    void anAlertThatWasRaisedIsNotMissedWhenItsQueryTurnsStaleButItsNextCrossingIs() {
        for (long from : new long[] {0, 25}) {
            Case run = new Case(WITH_ALERT).tick("x", 10, 60).publish(hot(10, Status.OK, 60, Verdict.YES));
            run.publish(hot(20, Status.STALE, 60, Verdict.UNCERTAIN))
                    .tick("x", 30, 40)
                    .tick("x", 40, 61);

            run.audit(from, 50);

            assertThat(run.found(MissedAlert.class))
                    .containsExactly(new MissedAlert("q", new Stretch(40, 50, true), HOT, 61));
        }
    }

    @Test
    void voidedResultsAndThoseOfAReplacedRunAreNotJudged() {
        Case run = new Case(query("x")).tick("x", 10, 5);
        run.publish(ok(10, 5, 1).inRun(1)).publish(ok(30, 99, 1).inRun(1));
        run.publish(ok(20, 5, 1).inRun(2))
                .publish(ok(15, 99, 1).inRun(1))
                .publish(ok(40, 99, 1).inRun(1));

        run.auditTo(50);

        assertThat(run.findings).isEmpty();
        assertThat(run.history).extracting(line -> line.result().ts()).containsExactly(10L, 20L);
    }

    @Test
    void aResultIsJudgedByTheDefinitionWithItsDigestAndIsUncheckedIfThatIsGone() {
        Case run = new Case().tick("x", 1, 5).tick("x", 25, 5);
        run.definitions.put(query("x"), 0, false);
        run.definitions.put(query("2*x"), 0, false);
        run.publish(labelled(ok(10, 5, 1), null, Digest.of(query("x"))));
        run.publish(labelled(ok(20, 15, 1), null, Digest.of(query("3*x"))));
        run.publish(labelled(ok(30, 5, 1), null, Digest.of(query("2*x"))));
        run.publish(result(40, Status.REMOVED, NaN, NaN, Map.of()));

        run.auditTo(50);

        assertThat(run.findings)
                .containsExactly(
                        new UncheckedStretch("q", new Stretch(20, 30, false), Obstacle.DEFINITION_GONE),
                        new FalseStretch(
                                "q",
                                new Stretch(30, 40, false),
                                new Worst(30, Falsehood.OUTSIDE_ERROR, 10, 5, 1),
                                false));
    }

    @Test
    void withoutADigestTheRevisionTellsTheDefinition() {
        Case run = new Case().tick("x", 1, 5);
        run.definitions.put(Query.of("q", "x", Bound.absolute(1), "a", List.of()), 0, false);
        run.definitions.put(Query.of("q", "2*x", Bound.absolute(1), "b", List.of()), 0, false);
        run.publish(labelled(ok(10, 10, 1), "a", null)).publish(labelled(ok(20, 10, 1), "b", null));
        run.publish(labelled(ok(30, 0, 1), "c", null));

        run.auditTo(40);

        assertThat(run.findings)
                .extracting(Finding::getClass, found -> found.stretch().from())
                .containsExactly(tuple(FalseStretch.class, 10L), tuple(UncheckedStretch.class, 30L));
    }

    @Test
    void withoutARevisionAResultMayTrailAChangeButNotGoBackOnIt() {
        Case run = new Case().tick("x", 1, 5);
        run.definitions.put(query("x"), 100, false);
        run.definitions.put(query("2*x"), 200, false);
        run.publish(ok(10, 5, 1), 150).publish(ok(20, 5, 1), 201);
        run.publish(ok(30, 10, 1), 202).publish(ok(40, 5, 1), 300);

        run.auditTo(50);

        assertThat(run.findings).extracting(Finding::stretch).containsExactly(new Stretch(40, 50, true));
    }

    @Test
    void aResultFromBeforeTheOldestVersionThatCompactionHasLeftIsUnchecked() {
        Case run = new Case().tick("x", 1, 5);
        run.definitions.put(query("2*x"), 200, true);
        run.publish(ok(10, 5, 1), 150).publish(ok(30, 10, 1), 202);

        run.auditTo(50);

        assertThat(run.findings)
                .containsExactly(new UncheckedStretch("q", new Stretch(10, 30, false), Obstacle.DEFINITION_GONE));
    }

    @Test
    void whereTicksAreGoneAQueryIsUncheckedUntilAllOfItsItemsHaveTicked() {
        Case run = new Case(query("x + y")).publish(ok(1, 3, 1));
        run.tick("x", 10, 1).tick("x", 15, 1).tick("y", 20, 2);
        run.ticksLost = true;

        assertThat(run.auditTo(30)).isEqualTo(new Summary(1, 1, 0, 0, 2, 1));
        assertThat(run.findings)
                .containsExactly(new UncheckedStretch("q", new Stretch(1, 20, false), Obstacle.TICKS_GONE));
        assertThat(run.history).extracting(Case.Line::origin).containsExactly(Origin.UNCHECKED, Origin.PUBLISHED);
    }

    @Test
    void theHistoryGivesTrueValuesWhereTheJobWasWrongOrHadNoneAndThenReturnsToItsResults() {
        Case run = new Case(WITH_ALERT).publish(result(1, Status.UNKNOWN, NaN, NaN, Map.of()));
        run.publish(hot(10, Status.OK, 40, Verdict.NO));
        run.tick("x", 5, 39).tick("x", 20, 60).tick("x", 25, 60).tick("x", 30, 40.5);

        run.auditTo(40);

        assertThat(run.history)
                .extracting(
                        line -> line.result().ts(),
                        line -> line.result().value(),
                        line -> line.result().alerts().get("hot"),
                        Case.Line::origin)
                .containsExactly(
                        tuple(1L, NaN, null, Origin.PUBLISHED),
                        tuple(5L, 39.0, Verdict.NO, Origin.CORRECTED),
                        tuple(10L, 40.0, Verdict.NO, Origin.PUBLISHED),
                        tuple(20L, 60.0, Verdict.YES, Origin.CORRECTED),
                        tuple(30L, 40.0, Verdict.NO, Origin.PUBLISHED));
    }

    private static Query query(String expression) {
        return Query.of("q", expression, Bound.absolute(1));
    }

    private static Result hot(long ts, Status status, double value, Verdict verdict) {
        return result(ts, status, value, 1, Map.of("hot", verdict));
    }
}
