package io.polyband.alert;

import static io.polyband.query.Alert.Verdict.NO;
import static io.polyband.query.Alert.Verdict.UNCERTAIN;
import static io.polyband.query.Alert.Verdict.YES;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnouncerTest {
    private final List<AlertChange> changes = new ArrayList<>();
    private final Map<String, Announcer.Saved> state = new HashMap<>();
    private Announcer announcer = new Announcer(changes::add);
    private VerdictLog log = new VerdictLog(result -> announcer.accept(result, 0));

    private void result(long ts, Alert.Verdict verdict, long holdMs) {
        log.accept(
                new Result("q", ts, Result.Status.OK, ts, 1, null, false, null, Map.of("high", verdict)),
                List.of(new Alert("high", true, 5, null, false, holdMs)),
                false);
    }

    private void remove(long ts) {
        log.accept(
                new Result("q", ts, Result.Status.REMOVED, Double.NaN, Double.NaN, null, false, null, Map.of()),
                List.of(),
                true);
    }

    private List<String> announced() {
        return changes.stream()
                .map(change -> change.cause().ts() + " " + change.ruling().verdict())
                .toList();
    }

    private void restart() {
        announcer.snapshotChanges(state::remove, saved -> state.put(saved.query(), saved));
        announcer = new Announcer(changes::add);
        state.values().forEach(announcer::restore);
        log = new VerdictLog(result -> announcer.accept(result, 0));
    }

    @Test
    void anAlertThatStartsInDoubtAndTurnsOutToBeNoSaysNothing() {
        result(0, UNCERTAIN, 0);
        result(10, NO, 0);
        result(20, UNCERTAIN, 0);
        result(30, YES, 0);

        assertThat(announced()).containsExactly("20 UNCERTAIN", "30 YES");
        assertThat(changes).extracting(AlertChange::previous).containsExactly(NO, UNCERTAIN);
    }

    @Test
    void aVerdictIsAnnouncedOnlyOnceItHasHeld() {
        result(0, YES, 100);
        result(99, NO, 100);
        result(200, YES, 100);
        announcer.pass(298, false, 1_000_000);
        assertThat(announced()).isEmpty();

        announcer.pass(299, false, 0);
        assertThat(announced()).containsExactly("200 YES");
        assertThat(changes.get(0).cause().value()).isEqualTo(200);
    }

    @Test
    void whileTheClockRestsTheWallClockCounts() {
        result(0, YES, 100);
        announcer.pass(9, true, 5_000);
        announcer.pass(9, true, 5_089);
        assertThat(announced()).isEmpty();

        announcer.pass(9, true, 5_090);
        assertThat(announced()).containsExactly("0 YES");
    }

    @Test
    void aRestoredVerdictWaitsForTheNewRunsFirstResult() {
        result(0, YES, 100);
        restart();
        announcer.pass(50, true, 0);
        announcer.pass(50, true, 1_000_000);
        result(51, NO, 100);
        announcer.pass(1_000, false, 1_000_000);

        assertThat(announced()).isEmpty();
    }

    @Test
    void aRaisedAlertEndsWithItsQueryAndLeavesNoState() {
        result(0, YES, 0);
        restart();
        remove(7);
        announcer.pass(6, false, 0);
        announcer.pass(7, false, 0);
        restart();

        assertThat(announced()).containsExactly("0 YES", "7 UNCERTAIN");
        assertThat(changes.get(1).cause().status()).isEqualTo(Result.Status.REMOVED);
        assertThat(state).isEmpty();
    }

    @Test
    void aQueryThatComesBackWhileTheClockRestsHasChangesOfItsOwn() {
        for (int round = 0; round < 3; round++) {
            result(10, YES, 0);
            announcer.pass(9, true, 0);
            remove(10);
            announcer.pass(9, true, 0);
            restart();
            announcer.pass(9, true, 0);
        }

        assertThat(changes).extracting(AlertChange::number).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 3, 10})
    void throughAnyRestartsItAnnouncesWhatALookAtEveryMillisecondWould(long hold) {
        Random random = new Random(hold);
        Alert.Verdict[] verdicts = new Alert.Verdict[5_000];
        for (int ts = 0; ts < verdicts.length; ts++) {
            boolean moves = ts > 0 && random.nextInt(5) == 0;
            verdicts[ts] = moves ? Alert.Verdict.values()[random.nextInt(3)] : ts == 0 ? NO : verdicts[ts - 1];
            boolean restarts = random.nextInt(20) == 0;
            if (restarts) {
                restart();
            }
            if (ts == 0 || moves || restarts) {
                result(ts, verdicts[ts], hold);
            }
            if (random.nextInt(4) == 0 || ts == verdicts.length - 1) {
                announcer.pass(ts, false, 0);
            }
        }

        List<String> expected = new ArrayList<>();
        Alert.Verdict last = NO;
        for (int ts = 1, since = 0; ts < verdicts.length; ts++) {
            since = verdicts[ts] == verdicts[ts - 1] ? since : ts;
            if (verdicts[ts] != last && ts + 1 - since >= hold) {
                last = verdicts[ts];
                expected.add(since + " " + last);
            }
        }
        assertThat(announced()).hasSizeGreaterThan(50).isEqualTo(expected);
    }
}
