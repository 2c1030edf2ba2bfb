package io.polyband.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.filter.Statement.Kind;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FilterTest {
    private final List<Statement> said = new ArrayList<>();
    private final Filter filter =
            new Filter(new FilterSettings(item -> item.equals("xs") ? 100 : Filter.NEVER, 1, 1_000), said::add);

    @BeforeEach
    void watch() {
        List.of("x", "xs", "x2").forEach(filter::watch);
    }

    @Test
    void withoutABandEveryChangeIsSent() {
        pass("x", 1, 5);
        pass("x", 2, 5);
        pass("x", 3, 6);

        assertSaid(tuple(1L, Kind.REFRESH, 5.0, 0.0), tuple(3L, Kind.REFRESH, 6.0, 0.0));
    }

    @Test
    void ticksAreJudgedInTimeOrderWhateverOrderTheyCameIn() {
        startWithBand(100, 1);
        filter.offer(new Tick("x", 20, 100.5), 0);
        filter.offer(new Tick("x", 10, 103), 0);
        filter.advance(30);

        assertSaid(tuple(10L, Kind.REFRESH, 103.0, 1.0), tuple(20L, Kind.REFRESH, 100.5, 1.0));
    }

    @Test
    void ofTicksWithOneTimestampTheLastByPartitionAndOffsetStands() {
        filter.offer(new Tick("x", 1, 1), 2);
        filter.offer(new Tick("x", 1, 2), 2);
        filter.offer(new Tick("x", 1, 3), 1);
        filter.advance(1);

        assertSaid(tuple(1L, Kind.REFRESH, 2.0, 0.0));
    }

    @Test
    void aTighterBandRechecksTheValueThatWasKeptBack() {
        startWithBand(100, 1);
        pass("x", 10, 100.4);
        filter.apply("x", Band.fixed(2), 11);
        filter.apply("x", Band.fixed(0.5), 11);
        filter.apply("x", Band.fixed(0.1), 11);

        assertSaid(tuple(11L, Kind.NOTICE, 100.0, 0.5), tuple(11L, Kind.REFRESH, 100.4, 0.1));
    }

    @Test
    void aSourceOutsideItsRangeTightensItsOwnBandDownToZero() {
        pass("x", 1, 100);
        filter.apply("x", new Band(1, 0, 50, 105, 0.1), 2);
        said.clear();
        pass("x", 10, 60);
        pass("x", 11, 110);
        pass("x", 12, 150);

        assertThat(said).extracting(Statement::band).containsExactly(1.0, 0.5, 0.0);
    }

    @Test
    void aLateTickCountsOnlyIfItIsItsItemsNewest() {
        pass("x", 10, 1);
        filter.advance(50);
        said.clear();

        assertThat(filter.offer(new Tick("x", 5, 2), 0)).isEqualTo(TickOutcome.LATE);
        assertThat(filter.offer(new Tick("x", 20, 3), 0)).isEqualTo(TickOutcome.LATE);

        assertSaid(tuple(51L, Kind.REFRESH, 3.0, 0.0));
        assertThat(said.get(0).late()).isTrue();
    }

    @Test
    void suppressedTicksKeepAnItemFreshAndSilenceDoesNot() {
        pass("xs", 0, 7);
        filter.offer(new Tick("xs", 100, 7), 0);
        filter.offer(new Tick("xs", 500, 7), 0);
        filter.advance(550);
        filter.expireAtRest(601);

        assertThat(said)
                .extracting(Statement::ts, Statement::kind)
                .containsExactly(
                        tuple(0L, Kind.REFRESH),
                        tuple(201L, Kind.STALE),
                        tuple(500L, Kind.REFRESH),
                        tuple(551L, Kind.STALE));
    }

    @Test
    void aTickFilteredAtItsSourcePassesUnchangedUntilItsTimeRunsOut() {
        filter.offer(new Tick("x", 1, 100, 0.6, 50), 0);
        filter.advance(1);
        filter.apply("x", Band.fixed(0.1), 2);
        filter.advance(100);

        assertSaid(tuple(1L, Kind.REFRESH, 100.0, 0.6), tuple(52L, Kind.STALE, 100.0, 0.6));
    }

    @Test
    void aTickWithTheTimeOfADroppedOneDoesNotEndTheDoubtSinceItMayLoseTheTie() {
        pass("held", 1, 5);
        filter.offer(new Tick("extra", 9, 6), 1);
        filter.watch("extra");

        filter.offer(new Tick("extra", 9, 7), 0);
        filter.advance(9);

        assertSaid(tuple(2L, Kind.LOST, Double.NaN, 0.0), tuple(9L, Kind.LOST, 7.0, 0.0));
    }

    @Test
    void itemsThatNoQueryReadsAreHeldUpToTheLimitAndStatedOnceOneDoes() {
        pass("held", 1, 5);
        assertThat(filter.offer(new Tick("extra", 9, 6), 0)).isEqualTo(TickOutcome.DROPPED);
        assertThat(filter.offer(new Tick("extra", 0, 6), 0)).isEqualTo(TickOutcome.LATE);
        assertThat(said).isEmpty();

        filter.watch("held");
        filter.watch("extra");
        // It is older than the tick that was dropped, so it may not be the item's value.
        pass("extra", 8, 7);
        pass("x", 9, 1);
        filter.unwatch("held");

        assertThat(said)
                .extracting(Statement::item, Statement::kind)
                .containsExactly(
                        tuple("held", Kind.REFRESH),
                        tuple("extra", Kind.LOST),
                        tuple("extra", Kind.LOST),
                        tuple("x", Kind.REFRESH),
                        tuple("held", Kind.WITHDRAWN));
    }

    @Test
    void aTickTooFarBehindMakesItsItemStaleUntilAGoodOneComesAfterIt() {
        pass("x", 5_000, 44);
        filter.offer(new Tick("x", 5_010, 45), 0);
        assertThat(filter.offer(new Tick("x", 4_000, 1), 0)).isEqualTo(TickOutcome.LATE);
        assertThat(filter.offer(new Tick("x", 3_999, 999), 0)).isEqualTo(TickOutcome.TOO_FAR_BEHIND);
        filter.advance(5_020);
        pass("x", 5_030, 45);

        assertSaid(
                tuple(5_000L, Kind.REFRESH, 44.0, 0.0),
                tuple(5_001L, Kind.BEHIND, 44.0, 0.0),
                tuple(5_010L, Kind.BEHIND, 45.0, 0.0),
                tuple(5_030L, Kind.REFRESH, 45.0, 0.0));
    }

    @Test
    void afterALossAnItemIsStaleUntilATickThatCameAfterIt() {
        pass("x", 10, 1);
        filter.offer(new Tick("x", 20, 2), 0);
        filter.lose(List.of(0), Long.MIN_VALUE, Long.MIN_VALUE);
        pass("x", 30, 3);

        // Those without a tick may have lost their first, which a default must not hide.
        assertThat(said)
                .filteredOn(statement -> !statement.hasValue())
                .extracting(Statement::kind)
                .containsExactly(Kind.LOST, Kind.LOST);
        assertThat(said)
                .filteredOn(Statement::hasValue)
                .extracting(Statement::ts, Statement::kind)
                .containsExactly(
                        tuple(10L, Kind.REFRESH),
                        tuple(11L, Kind.LOST),
                        tuple(20L, Kind.LOST),
                        tuple(30L, Kind.REFRESH));
    }

    @Test
    void anItemThatUsesSeveralPartitionsStaysStaleForAsLongAsOneOfThemHasAGap() {
        pass("x", 10, 1);
        filter.lose(List.of(0), 99, Long.MIN_VALUE);
        filter.offer(new Tick("x", 50, 2), 1);
        filter.offer(new Tick("x", 100, 3), 0);
        filter.advance(100);

        assertThat(said)
                .filteredOn(Statement::hasValue)
                .extracting(Statement::ts, Statement::kind)
                .containsExactly(
                        tuple(10L, Kind.REFRESH),
                        tuple(11L, Kind.LOST),
                        tuple(50L, Kind.LOST),
                        tuple(100L, Kind.REFRESH));
    }

    @Test
    void anItemWhoseSourceIsCutOffIsStaleAtOnceAndUntilATickAfterTheCut() {
        filter.offer(new Tick("x", 10, 5, 1, 1_000), 0);
        filter.advance(20);
        filter.cutOff("x", 50);
        filter.cutOff("unheard", 50);
        filter.offer(new Tick("x", 40, 7, 1, 1_000), 0);
        filter.offer(new Tick("x", 60, 7, 1, 1_000), 0);
        filter.advance(100);

        assertSaid(
                tuple(10L, Kind.REFRESH, 5.0, 1.0),
                tuple(21L, Kind.STALE, 5.0, 1.0),
                tuple(40L, Kind.STALE, 7.0, 1.0),
                tuple(60L, Kind.REFRESH, 7.0, 1.0));
    }

    @Test
    void aRepeatOfTheStatementInForceIsNotLateAndProlongsIt() {
        filter.offer(new Tick("x", 10, 5, 1, 2_000), 0);
        filter.advance(1_500);

        assertThat(filter.offer(new Tick("x", 10, 5, 1, 4_000), 0)).isEqualTo(TickOutcome.ON_TIME);

        filter.advance(9_000);

        assertSaid(tuple(10L, Kind.REFRESH, 5.0, 1.0), tuple(4_011L, Kind.STALE, 5.0, 1.0));
    }

    @Test
    void aLateLastWordWithTheTimeOfTheStatementInForceEndsIt() {
        filter.offer(new Tick("x", 10, 5, 1, 60_000), 0);
        filter.advance(20);

        filter.offer(new Tick("x", 10, 5, 1, 1), 0);
        filter.advance(21);

        assertThat(said).last().extracting(Statement::ts, Statement::kind).containsExactly(21L, Kind.STALE);
    }

    private void startWithBand(double value, double band) {
        pass("x", 1, value - 1);
        filter.apply("x", Band.fixed(band), 2);
        pass("x", 2, value);
        said.clear();
    }

    private void pass(String item, long ts, double value) {
        filter.offer(new Tick(item, ts, value), 0);
        filter.advance(ts);
    }

    private void assertSaid(Tuple... statements) {
        assertThat(said)
                .extracting(Statement::ts, Statement::kind, Statement::value, Statement::band)
                .containsExactly(statements);
    }
}
