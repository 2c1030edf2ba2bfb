package io.polyband.clock;

import static io.polyband.clock.Desk.IDLE_AFTER;
import static io.polyband.clock.TickClock.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TickClockTest {
    private static final long LATENESS = 200;
    private static final long HOUR = 3_600_000;

    private Desk desk = new Desk(LATENESS, 2);

    @Test
    void trailsTheSlowestPartitionOnceItHasHeardOfAll() {
        desk.write(0, 5_000);
        desk.run(100);
        assertThat(desk.clock.time()).isEqualTo(NONE);

        desk.write(1, 3_000);
        desk.run(100);
        assertThat(desk.clock.time()).isEqualTo(3_000 - LATENESS - 1);
    }

    @Test
    void movesUpToTheNewestTickAndNoFurtherWhenAllAreIdle() {
        long readAt = desk.wall;
        rest(5_000);
        desk.run(9_000);
        desk.read(1);

        assertThat(desk.clock.time()).isEqualTo(5_000);
        assertThat(desk.clock.isResting()).isTrue();
        assertThat(desk.clock.timeByWall()).isEqualTo(5_000 + desk.wall - readAt);
    }

    @Test
    void aBurstAfterARestDoesNotPassAPartitionThatHasYetToShowItsPart() {
        rest(5_000);
        desk.run(IDLE_AFTER - 100, () -> desk.write(0, 90_000));
        assertThat(desk.clock.time()).isEqualTo(5_000);

        desk.run(200, () -> desk.write(0, 90_000));
        assertThat(desk.clock.time()).isEqualTo(90_000 - LATENESS - 1);
    }

    @Test
    void neverGoesBack() {
        rest(5_000);
        desk.write(1, 10);
        desk.run(100);

        assertThat(desk.clock.time()).isEqualTo(5_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {50_000, 5_000})
    void aTickFromTheFutureAndAPauseMakeNoPunctualTickLateEvenIfThePauseOutlastsItsLead(long lead) {
        desk.run(2_000, this::tickEverywhere);
        desk.write(0, desk.wall + lead, desk.wall + lead);
        desk.write(1, desk.wall + lead, desk.wall + lead);
        desk.freeze(8_000, this::tickEverywhere);
        for (int poll = 0; poll < 100; poll++) {
            desk.read(10);
        }
        desk.run(1_000, this::tickEverywhere);

        assertThat(desk.late).isEmpty();
        assertThat(desk.clock.time()).isBetween(desk.wall - LATENESS - 20, desk.wall - LATENESS);
    }

    @Test
    void aTickFromTheFutureIsNoProgressUntilTheWallClockReachesItAndThenTakesEffect() {
        long future = desk.wall + 20_000;
        desk.write(0, future);
        rest(5_000);
        assertThat(desk.clock.time()).isEqualTo(5_000);
        assertThat(desk.clock.isResting()).isTrue();

        desk.run(22_000);
        assertThat(desk.clock.time()).isEqualTo(future);
    }

    @Test
    void onALongBacklogTheClockMovesWithFewTicksWaitingAndATickThatWasFarAheadMakesNoneLate() {
        desk.run(2_000, this::tickEverywhere);
        long start = desk.wall;
        desk.write(0, start + HOUR / 6, start + HOUR / 6);
        desk.write(1, start + HOUR / 6, start + HOUR / 6);
        desk.freeze(HOUR / 3, this::tickEverywhere);
        for (int poll = 0; poll < 600; poll++) {
            desk.read(100);
        }

        assertThat(desk.late).isEmpty();
        // 60,000 ticks of each partition have been read, and no more than its share of 1,000 and one poll wait.
        assertThat(desk.clock.time()).isGreaterThan(start + 10 * (60_000 - 1_100));
    }

    @Test
    void aTickWithinItsLatenessOfTheWallClockIsOnTimeAlthoughAllPartitionsAreIdle() {
        desk = new Desk(5_000, 2);
        long first = desk.wall;
        desk.write(0, first);
        desk.run(3_000);
        desk.write(1, first - 500);
        desk.run(2_100);

        assertThat(desk.late).isEmpty();
        assertThat(desk.clock.time()).isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, HOUR})
    void aSlowTopicBesideABusyOneKeepsItsLatenessLiveOrInARecording(long age) {
        desk = new Desk(List.of(LATENESS, 5_000L));
        desk.create(Ranks.of(0, 0));
        desk.create(Ranks.of(1, 0));
        desk.discover();
        for (int round = 0; round < 5; round++) {
            desk.run(4_000, () -> desk.write(Ranks.of(0, 0), desk.wall - age));
            desk.write(Ranks.of(1, 0), desk.wall - age - 5_000);
        }

        assertThat(desk.late).isEmpty();
        assertThat(desk.clock.time()).isGreaterThan(desk.wall - age - 5_100);
    }

    @Test
    void recordedTicksDoNotWaitOutALongLateness() {
        desk = new Desk(24 * HOUR, 2);
        desk.write(0, 5_000);
        desk.run(2 * IDLE_AFTER);

        assertThat(desk.clock.time()).isEqualTo(5_000);
    }

    @Test
    void aPartitionThatGivesOnlyLateTicksDoesNotHoldTheClock() {
        desk.run(2_000, () -> desk.write(0, desk.wall));
        desk.run(3_000, () -> {
            desk.write(0, desk.wall);
            desk.write(1, desk.wall - HOUR);
        });

        assertThat(desk.clock.time()).isGreaterThan(desk.wall - LATENESS - 20);
    }

    @Test
    void aSourceWhoseClockHasStoppedHoldsTheClockForHalfAMinuteAndNoLonger() {
        long stoppedAt = desk.wall;
        desk.run(33_000, () -> {
            desk.write(0, desk.wall);
            desk.write(1, stoppedAt);
        });

        assertThat(desk.clock.time()).isGreaterThan(desk.wall - LATENESS - 20);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, HOUR})
    void waitsForANewPartitionUntilItIsRead(long age) {
        Runnable old = () -> List.of(0, 1).forEach(rank -> desk.write(rank, desk.wall - age));
        desk.run(2_000, old);
        desk.create(2);
        desk.write(2, desk.wall - age);
        desk.run(5_000, old);
        desk.discover();
        desk.run(2_000, old);

        assertThat(desk.late).isEmpty();
        assertThat(desk.clock.time()).isGreaterThan(desk.wall - age - LATENESS - 200);
    }

    @Test
    void aTopicMadeAnewWithFewerPartitionsIsALossInEachAndTheClockCarriesOn() {
        desk.run(2_000, this::tickEverywhere);
        desk.remake(1);
        desk.run(2_000, () -> desk.write(0, desk.wall));

        assertThat(desk.losses)
                .extracting(Progress.Loss::ranks, Progress.Loss::until)
                .containsExactly(tuple(List.of(0, 1), NONE));
        assertThat(desk.partition(0).bookmark()).isEqualTo(new Bookmark("second", 200));
        assertThat(desk.clock.time()).isGreaterThan(desk.wall - LATENESS - 20);
    }

    @Test
    void afterAnOutageNoPartitionIsIdleForAsLongAgain() {
        desk.write(0, 5_000);
        desk.write(1, 4_000);
        desk.run(100);
        desk.freeze(4_000, () -> {});
        desk.run(3_900);
        assertThat(desk.clock.time()).isEqualTo(4_000 - LATENESS - 1);

        desk.run(200);
        assertThat(desk.clock.time()).isEqualTo(5_000);
    }

    @Test
    void afterARestoreSilenceIsMeasuredByTheWallClockSoWhatWasStaleStaysSo() {
        desk.clock = new TickClock(IDLE_AFTER, Long.MAX_VALUE, 4_000, 5_000);
        desk.run(2 * IDLE_AFTER);
        desk.read(1);

        assertThat(desk.clock.time()).isEqualTo(5_000);
        assertThat(desk.clock.timeByWall()).isEqualTo(desk.wall);
    }

    @Test
    void ticksCountAsWaitingOnlyWhileAnotherPartitionLags() {
        for (long ts = 1; ts <= 100; ts++) {
            desk.write(0, 1_000 * ts);
            desk.write(1, ts);
            desk.read(1);
        }

        assertThat(desk.reader.waitingTicks(desk.partition(0), desk.clock.time()))
                .isEqualTo(100);
        assertThat(desk.reader.waitingTicks(desk.partition(1), desk.clock.time()))
                .isZero();
    }

    @Test
    void anIdlePartitionIsNeverPausedAsTheClockWaitsToSeeItEmptyAgain() {

        desk.write(1, 1_000);
        LongStream.range(0, 2_000).forEach(ts -> desk.write(0, 50_000 + ts));
        desk.run(100);
        assertThat(desk.isPaused(0)).isTrue();

        desk.run(2_000, () -> desk.write(1, 1_000));
        assertThat(desk.reader.waitingTicks(desk.partition(0), desk.clock.time()))
                .isEqualTo(2_000);
        assertThat(desk.isPaused(0)).isFalse();
    }

    @Test
    void readersWaitForTheStartAndAfterARestoreAreNotPausedForTicksThatAreLate() {
        desk.clock = new TickClock(IDLE_AFTER, Long.MAX_VALUE, desk.wall, desk.wall);
        desk.run(100);
        assertThat(desk.reader.isToPause(desk.partition(0), Pacing.NONE)).isTrue();

        desk.run(15_000, () -> {
            desk.write(0, desk.wall);
            desk.write(1, desk.wall - HOUR);
        });
        assertThat(desk.isPaused(0)).isFalse();
    }

    @Test
    void timestampsFromTheFutureThatWereReadLongAgoSayNothingOfABacklog() {
        desk.run(2_000, () -> List.of(0, 1).forEach(rank -> desk.write(rank, desk.wall, desk.wall + HOUR)));

        aTickFromTheFutureAndAPauseMakeNoPunctualTickLateEvenIfThePauseOutlastsItsLead(5_000);
    }

    @Test
    void onABacklogWithoutTimestampsTheClockFollowsTheTicks() {
        long start = desk.wall;
        desk.freeze(HOUR / 3, () -> List.of(0, 1).forEach(rank -> desk.write(rank, desk.wall, 0)));

        for (int poll = 0; poll < 600; poll++) {
            desk.read(100);
        }

        assertThat(desk.clock.time()).isGreaterThan(start + 10 * (60_000 - 1_100));
    }

    @Test
    void aBrokerThatIsAlwaysSlowToAnswerIsNoOutage() {
        for (int survey = 0; survey < 15; survey++) {
            desk.write(0, 5_000 + survey);
            desk.freeze(1_500, () -> {});
            desk.read(10);
        }

        assertThat(desk.clock.time()).isGreaterThanOrEqualTo(5_000 - LATENESS);
    }

    @Test
    void aSourceThatIsTooFarBehindFromTheStartDoesNotHoldTheClock() {
        desk.clock = new TickClock(IDLE_AFTER, HOUR, NONE, NONE);
        desk.run(3_000, () -> {
            desk.write(0, desk.wall);
            desk.write(1, desk.wall - 2 * HOUR);
        });

        assertThat(desk.clock.time()).isGreaterThan(desk.wall - LATENESS - 20);
    }

    @Test
    void aLateTickDoesNotShowWhereLostTicksEnd() {
        rest(5_000);
        desk.partition(0).lose(1);
        desk.write(0, 10);
        desk.write(0, 9_000);
        desk.read(10);

        assertThat(desk.losses)
                .extracting(Progress.Loss::ranks, Progress.Loss::until)
                .containsExactly(tuple(List.of(0), 8_999L));
    }

    @Test
    void aPartitionWhoseReportsAreHeldUpIsNotLevelWithTicksThatCameAfterThem() {
        TickClock clock = new TickClock(IDLE_AFTER);
        clock.update(report(0, 10_000, 100, NONE));
        for (long at = 10_000; at <= 15_000; at += 1_000) {
            clock.update(report(1, at, at - 9_900, NONE));
        }

        clock.update(report(0, 11_500, 100, 11_500));

        assertThat(clock.time()).isEqualTo(1_100);
    }

    private static Progress report(int rank, long at, long newest, long endAt) {
        return new Progress(
                at,
                newest,
                List.of(2),
                List.of(new Progress.Partition(rank, LATENESS, newest, NONE, newest, endAt)),
                Progress.Loss.NONE);
    }

    private void tickEverywhere() {
        desk.write(0, desk.wall);
        desk.write(1, desk.wall);
    }

    private void rest(long newest) {
        desk.write(0, newest);
        desk.run(2 * IDLE_AFTER);
    }
}
