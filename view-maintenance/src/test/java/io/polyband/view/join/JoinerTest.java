package io.polyband.view.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.view.local.Replica;
import io.polyband.view.window.SlidingWindows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JoinerTest implements Joiner.Host<String> {
    private static final long WAIT = 2_000;
    private static final SlidingWindows WINDOWS = new SlidingWindows(1_000, 1_000);

    private final Map<String, String> fields = new HashMap<>();
    private final List<String> sent = new ArrayList<>();
    private final Joiner<String> joiner = new Joiner<>(this, WINDOWS, WAIT);

    @Test
    void eventsWaitInOrderForTheirKeyAndHoldUpNoOther() {
        ready();
        joiner.hear(known("b"), 0);
        joiner.take(event("a", 1, false), 1, 0);
        joiner.take(event("b", 2, false), 1, 0);
        joiner.take(event("a", 3, false), 1, 0);
        assertThat(joiner.firstWaitingWindowAfter(0)).isEqualTo(1_000);
        assertThat(joiner.firstWaitingWindowAfter(1_000)).isEqualTo(Long.MAX_VALUE);

        joiner.hear(known("a"), 0);

        assertThat(sent).containsExactly("b2 found", "a1 found", "a3 found");
        assertThat(joiner.firstWaitingWindowAfter(0)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void eachLiveEventHasItsOwnWaitAndAnOverdueLookUpStillServesTheLaterOnes() {
        ready();
        joiner.take(event("a", 1, false), 1, 0);
        joiner.take(event("a", 2, false), 1, 900);
        joiner.hear(new Word.Absent("a", 1, "slow", 0, true), WAIT - 1);
        joiner.advance(WAIT - 1);
        assertThat(sent).isEmpty();

        joiner.advance(WAIT);
        joiner.hear(known("a"), WAIT + 500);

        assertThat(sent).containsExactly("a1 slow", "a2 found");
    }

    @Test
    void aWordThatOvertakesItsEventAnswersItButNotThoseOfLaterTurns() {
        ready();
        joiner.hear(new Word.Absent("a", 1, "no budget", 0, false), 0);
        joiner.hear(known("b"), 0);
        joiner.hear(new Word.Evicted("b", 1), 0);
        for (int turn = 1; turn <= 2; turn++) {
            joiner.take(event("a", turn, true), turn, 0);
            joiner.take(event("b", turn, true), turn, 0);
        }

        assertThat(sent).containsExactly("a1 no budget", "b1 found");
        assertThat(joiner.waitingEvents()).isEqualTo(2);
    }

    @Test
    void aBacklogWaitsForWordAndIsHeldBackLongBeforeTheRoomOverflows() {
        ready();
        for (int i = 0; i < WaitingRoom.MOST_EVENTS; i++) {
            assertThat(joiner.isCrowded(2)).isEqualTo(i >= 10_000);
            joiner.take(event("k" + i, 0, true), 1, 0);
        }
        joiner.advance(100 * WAIT);
        assertThat(sent).isEmpty();

        joiner.take(event("last", 0, true), 1, 0);

        assertThat(sent).containsExactly("k00 too many events were waiting");
    }

    @Test
    void largeEventsAreBoundedByTheirBytes() {
        ready();
        byte[] large = new byte[500_000];
        IntStream.range(0, 200).forEach(i -> joiner.take(new KeyedEvent("a", i, large, false), 1, 0));

        assertThat(joiner.waitingEvents()).isEqualTo(134);
    }

    @Test
    void untilTheViewIsReadyNoCopyIsTrustedAndARestoredEventsWaitBeginsOnlyThen() {
        fields.put("old", "outdated");
        joiner.restore(event("a", 1, false), 0);
        joiner.take(event("old", 2, true), 1, 0);
        joiner.hear(new Word.Reset(0), 0);
        joiner.advance(10 * WAIT);
        assertThat(sent).isEmpty();
        joiner.hear(known("old"), 0);
        joiner.take(event("old", 3, false), 1, 0);
        assertThat(sent).containsExactly("old2 found", "old3 found");

        joiner.hear(new Word.Ready(0), 10 * WAIT);
        joiner.advance(11 * WAIT - 1);
        assertThat(sent).hasSize(2);

        joiner.advance(11 * WAIT);
        assertThat(sent).endsWith("a1 the service did not answer within the wait");
    }

    @Property(seed = "1", tries = 200)
    void whateverIsHeardEachEventGoesOutOnceAndInOrderForItsKey(@ForAll long seed) {
        Random random = new Random(seed);
        JoinerTest host = new JoinerTest();
        List<String> taken = new ArrayList<>();
        for (int step = 100; step < 400; step++) {
            String key = "abc".substring(random.nextInt(3));
            long now = 50L * step;
            long turn = step / 20;
            long heard = turn + random.nextInt(3) - 1;
            switch (random.nextInt(12)) {
                case 0 -> host.joiner.hear(known(key), now);
                case 1, 2 -> host.joiner.hear(new Word.Evicted(key, heard), now);
                case 3 -> host.joiner.hear(new Word.Absent(key, heard, "-", 0, random.nextBoolean()), now);
                case 4 -> host.joiner.hear(new Word.Ready(0), now);
                case 5 -> host.joiner.advance(now);
                default -> {
                    taken.add(key + step);
                    host.joiner.take(event(key, step, random.nextBoolean()), turn, now);
                }
            }
        }
        host.joiner.drain();

        Collector<String, ?, Map<Character, List<String>>> byKey = Collectors.groupingBy(name -> name.charAt(0));
        assertThat(host.sent.stream()
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .collect(byKey))
                .isEqualTo(taken.stream().collect(byKey));
    }

    private void ready() {
        joiner.hear(new Word.Ready(0), 0);
    }

    private static KeyedEvent event(String key, long ts, boolean backlog) {
        return new KeyedEvent(key, ts, new byte[0], backlog);
    }

    private static Word known(String key) {
        return new Word.Known(key, null);
    }

    @Override
    public String fields(String key) {
        return fields.get(key);
    }

    @Override
    public long size(String value) {
        return value.length();
    }

    @Override
    public void store(String key, Replica replica) {
        fields.put(key, "found");
    }

    @Override
    public void remove(String key) {
        fields.remove(key);
    }

    @Override
    public void clear(int lane) {
        fields.clear();
    }

    @Override
    public void send(KeyedEvent event, String value) {
        sent.add(event.key() + event.ts() + " " + value);
    }

    @Override
    public void sendBare(KeyedEvent event, String reason, double confidence) {
        send(event, reason);
    }
}
