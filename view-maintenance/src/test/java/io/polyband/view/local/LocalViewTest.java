package io.polyband.view.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.where.Where;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.SlidingWindows;
import io.polyband.view.window.StateMap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalViewTest {
    private static final long SLIDE = 60_000;
    private static final Reply BROKEN = new Reply.Failed(Reply.Fault.KEY, "broken");

    private final StateMap<String, Entry> entries = StateMap.inMemory();
    private final StateMap<Integer, String> slots = StateMap.inMemory();
    private LocalView view = view("value > 10", 2, 100);

    @ParameterizedTest
    @ValueSource(strings = {"impact", "wbm", "lru", "random"})
    void newKeysAreChargedToTheBudgetAndTheRestAreMissing(String policy) {
        view = new LocalView(spec("value > 10", 2, 100), LookupPolicy.named(policy), entries, slots);
        Evaluation evaluation = begin(1, "a", "b", "c");
        List<String> keys = plan(evaluation);
        keys.forEach(key -> view.accept(key, found(20), SLIDE));

        assertThat(keys).hasSize(2);
        assertThat(evaluation.answer().rows()).extracting(Answer.Row::key).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(evaluation.answer().missing()).isEqualTo(1);
    }

    @Test
    void newKeysAreLookedUpEvenIfLeavingThemOutWouldMeetTheTarget() {
        ViewSpec base = spec("value > 10", 5, 100);
        ViewSpec aiming = new ViewSpec(
                base.windows(), base.where(), base.fields(), 5, OptionalDouble.of(0.75), 100, base.use(), false);
        view = new LocalView(aiming, LookupPolicy.named("impact"), entries, slots);
        for (int i = 0; i < 50; i++) {
            view.accept("failing" + i, found(0), SLIDE);
        }

        assertThat(plan(begin(2, "a", "b", "c"))).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void keysThatTheCountRulesOutAreNeitherLookedUpNorMissing() {
        view = view("count > 1 and value > 10", 2, 100);
        Evaluation evaluation = begin(1, "a");

        assertThat(plan(evaluation)).isEmpty();
        assertThat(evaluation.answer().missing()).isZero();
    }

    @Test
    void afterAFailureTheOldValueGoesOutWithTheTimeItWasFetched() {
        view.accept("a", found(20), SLIDE);
        Evaluation evaluation = begin(5, "a");
        view.accept("a", BROKEN, 5 * SLIDE);

        Cached cached = evaluation.answer().rows().get(0).cached();
        assertThat(cached.fields()).containsEntry("value", Value.of(20));
        assertThat(cached.fetchedAt()).isEqualTo(SLIDE);
        assertThat(cached.confidence()).isStrictlyBetween(0.0, 1.0);
    }

    @Test
    void aKeyThatIsNotFoundIsRememberedForAWhileAndThenTriedAgain() {
        assertThat(windowsInWhichAsked(new Reply.NotFound())).containsExactly(1, 5, 13, 29);
        assertThat(begin(30, "a").answer())
                .extracting(Answer::missing, Answer::notFound, Answer::doubt)
                .containsExactly(1, 1, "the service knows none of the candidates");
    }

    @Test
    void aKeyThatKeepsFailingLeavesTheBudgetToOthers() {
        assertThat(windowsInWhichAsked(BROKEN)).containsExactly(1, 2, 4, 8, 16);
        assertThat(begin(30, "a").answer().doubt()).contains("last look-up failed for 1");
    }

    @Test
    void aValueOutlivesOneNotFoundButNotTwo() {
        view.accept("a", found(20), SLIDE);
        Evaluation evaluation = begin(2, "a");

        assertThat(view.accept("a", new Reply.NotFound(), 2 * SLIDE)).isFalse();
        assertThat(evaluation.answer().rows().get(0).cached().confidence()).isLessThanOrEqualTo(0.5);
        assertThat(view.accept("a", new Reply.NotFound(), 9 * SLIDE)).isTrue();
        assertThat(evaluation.answer().rows()).isEmpty();
    }

    @Test
    void aNullThatTheConditionNeedsCountsAsMissing() {
        view.accept("a", new Reply.Found(Map.of("value", new Value.Null())), SLIDE);

        assertThat(begin(2, "a").answer().missing()).isEqualTo(1);
    }

    @Test
    void aFullViewEvictsTheKeyThatHasBeenOutOfTheWindowLongest() {
        view = view("value > 10", 2, 3);
        List.of("a", "b", "c").forEach(key -> view.accept(key, found(20), SLIDE));
        begin(2, "a", "c", "d");
        view.accept("d", found(20), 2 * SLIDE);

        assertThat(view.size()).isEqualTo(3);
        assertThat(Stream.of("a", "b", "c", "d").filter(key -> entries.get(key) != null))
                .containsExactly("a", "c", "d");
        assertThat(begin(3, "a", "c", "d", "e", "f").beyondLimit()).isEqualTo(2);
    }

    @Test
    void onABacklogValuesNewerThanTheWindowAreRefreshedOnlyFromWhatIsSpare() {
        view.accept("a", found(20), 100 * SLIDE);
        List<KeyCount> counts = counts(1, "a", "b");

        assertThat(view.begin(SLIDE, counts, 100 * SLIDE + 10).plan(key -> false, 5))
                .containsExactly("b");
        assertThat(view.begin(SLIDE, counts, 101 * SLIDE).plan(key -> false, 0)).containsExactly("b");
        assertThat(view.begin(SLIDE, counts, 101 * SLIDE).plan(key -> false, 5)).containsExactly("b", "a");
    }

    @Test
    void aRestoredViewAnswersAsTheOriginalDoes() throws IOException {
        for (int window = 1; window < 20; window++) {
            for (String key : plan(begin(window, "a", "b", "c"))) {
                view.accept(key, found(11 + window / 3), window * SLIDE);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        view.write(out);
        for (String key : List.of("a", "b", "c")) {
            entries.get(key).write(out);
        }
        Answer expected = begin(22, "a", "b", "c").answer();

        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        view = view("value > 10", 2, 100);
        view.restore(in, 2);
        for (String key : List.of("a", "b", "c")) {
            entries.put(key, Entry.read(in, 2));
        }
        assertThat(begin(22, "a", "b", "c").answer()).isEqualTo(expected);
    }

    @Test
    void anEntryThatLacksANewlyConfiguredFieldIsFetchedAgain() {
        view.accept("a", new Reply.Found(Map.of("other", Value.of(1))), SLIDE);

        assertThat(view.replica("a")).isNull();
        assertThat(plan(begin(2, "a"))).containsExactly("a");
    }

    @Test
    void whereEventsWaitAKeyThatCameOnceIsNotRefreshedAndBusyKeysGoFirst() {
        ViewSpec base = spec("value > 10", 5, 100);
        view = new LocalView(
                new ViewSpec(
                        base.windows(),
                        Where.ALWAYS,
                        base.fields(),
                        5,
                        base.accuracy(),
                        100,
                        ViewSpec.Use.EVENTS_THAT_WAIT,
                        true),
                LookupPolicy.named("impact"),
                entries,
                slots);
        List.of("once", "twice", "busy").forEach(key -> view.accept(key, found(20), SLIDE));
        List<KeyCount> counts = List.of(
                new KeyCount("once", 1, 1, SLIDE),
                new KeyCount("twice", 2, 2, SLIDE),
                new KeyCount("busy", 9, 9, SLIDE));

        Evaluation evaluation = view.begin(2 * SLIDE, counts, 2 * SLIDE);

        assertThat(plan(evaluation)).containsExactly("busy", "twice");
        assertThat(evaluation.answer().doubt()).contains("changed-at gives no time");
    }

    @Test
    void aReplicasConfidenceFallsWithItsAgeAndIsRenewedAsTheViewLearns() {
        view = view("count > 0", 2, 100);
        Set<String> outdated = new HashSet<>();
        SlidingWindows windows = new SlidingWindows(4 * SLIDE, SLIDE);
        view.accept("a", found(20), SLIDE);
        Replica first = view.replica("a");
        view.watch(outdated::add);
        for (int window = 2; window < 20; window++) {
            begin(window, "a", "b");
            view.accept("b", found(20), window * SLIDE);
        }

        assertThat(first.confidenceAt(SLIDE, windows)).isCloseTo(1, within(1e-6));
        assertThat(first.confidenceAt(20 * SLIDE, windows))
                .isLessThan(first.confidenceAt(2 * SLIDE, windows))
                .isLessThan(view.replica("a").confidenceAt(20 * SLIDE, windows));
        assertThat(outdated).contains("a");
    }

    @Test
    void aReplicasConfidenceDropsWhenItsScheduleSaysSo() {
        view = view("count > 0", 2, 100);
        long period = 17 * SLIDE;
        for (int change = 1; change <= 9; change++) {
            view.accept(
                    "a",
                    new Reply.Found(
                            Map.of("value", Value.of(change)), Reply.Version.of(OptionalLong.of(change * period))),
                    change * period + (change == 3 ? 12 * SLIDE : 0));
        }
        SlidingWindows windows = new SlidingWindows(4 * SLIDE, SLIDE);

        assertThat(view.replica("a").confidenceAt(10 * period - SLIDE, windows)).isGreaterThan(0.85);
        assertThat(view.replica("a").confidenceAt(10 * period + SLIDE, windows)).isLessThan(0.1);
    }

    @Test
    void anEvictedKeyThatComesBackWithAFailureIsHandedToTheJoinsAgain() {
        view = view("value > 10", 2, 1);
        view.accept("a", found(20), SLIDE);
        begin(2, "a");
        view.accept("b", found(20), 2 * SLIDE);
        Set<String> outdated = new HashSet<>();
        view.watch(outdated::add);

        view.accept("a", BROKEN, 2 * SLIDE);

        assertThat(view.has("a")).isTrue();
        assertThat(outdated).containsExactlyInAnyOrder("a", "b");
    }

    private List<Integer> windowsInWhichAsked(Reply reply) {
        List<Integer> asked = new ArrayList<>();
        for (int window = 1; window < 30; window++) {
            if (!plan(begin(window, "a")).isEmpty()) {
                asked.add(window);
                view.accept("a", reply, window * SLIDE);
            }
        }
        return asked;
    }

    private Evaluation begin(int window, String... keys) {
        return view.begin(window * SLIDE, counts(window, keys), window * SLIDE);
    }

    private static List<KeyCount> counts(int window, String... keys) {
        return Stream.of(keys)
                .map(key -> new KeyCount(key, 1, 1, window * SLIDE - 1))
                .toList();
    }

    private static List<String> plan(Evaluation evaluation) {
        return evaluation.plan(key -> false, Integer.MAX_VALUE);
    }

    private LocalView view(String where, int budget, int maxKeys) {
        return new LocalView(spec(where, budget, maxKeys), LookupPolicy.named("impact"), entries, slots);
    }

    private static ViewSpec spec(String where, int budget, int maxKeys) {
        List<String> fields = List.of("value");
        SlidingWindows windows = new SlidingWindows(4 * SLIDE, SLIDE);
        return new ViewSpec(
                windows,
                Where.parse(where, fields),
                fields,
                budget,
                OptionalDouble.empty(),
                maxKeys,
                ViewSpec.Use.WINDOWS,
                false);
    }

    private static Reply found(int value) {
        return new Reply.Found(Map.of("value", Value.of(value)));
    }
}
