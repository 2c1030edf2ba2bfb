package io.polyband.benchmark.soak;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.filter.Filter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What holds throughout one simulation. Times are in milliseconds.
 *
 * @param lateness each topic's
 * @param hostSkew how far a reader's wall clock may be off
 * @param age how far the ticks' time lies behind the wall clock: 0 if they are live, long for a recording
 * @param lossy whether ticks may be deleted unread. Each item then keeps to one partition, and to time order.
 * @param mostWaiting see {@link io.polyband.clock.ReaderProgress.Settings}
 * @param brokerStamps whether Kafka's timestamps are the broker's, and not the producers'
 * @param room how many items each lane holds that no query reads
 * @param trades the share of the ticks at whose timestamp a row of the table changes
 */
record Conditions(
        List<Long> lateness,
        long idleAfter,
        long maxAhead,
        long maxBehind,
        long staleAfter,
        long hostSkew,
        long age,
        boolean lossy,
        int mostWaiting,
        boolean brokerStamps,
        boolean exactlyOnce,
        int room,
        double trades,
        BandSettings.PolicyName policy,
        List<String> items) {

    static final long HOUR = 3_600_000;

    static Conditions draw(Dice dice) {
        boolean brokerStamps = dice.chance(0.5);
        return new Conditions(
                Stream.generate(() -> dice.pick(50L, 200L, 200L, 1_000L, 5_000L))
                        .limit(dice.pick(1, 1, 2))
                        .toList(),
                dice.pick(200L, 1_000L),
                dice.pick(5_000L, 20_000L),
                dice.pick(Filter.NEVER, Filter.NEVER, 2_000L),
                dice.pick(Filter.NEVER, Filter.NEVER, 3_000L),
                dice.pick(0L, 20L),
                dice.pick(0L, 0L, 0L, 1_000 * HOUR),
                dice.chance(0.15),
                // A small block of a backlog could hold nothing but a fast clock's timestamps.
                brokerStamps ? dice.pick(128, 500_000) : 500_000,
                brokerStamps,
                dice.chance(0.3),
                dice.pick(1, 100, 100),
                dice.pick(0.0, 0.005, 0.05),
                dice.pick(PolicyName.JOINT, PolicyName.JOINT, PolicyName.JOINT, PolicyName.PERCENT, PolicyName.EXACT),
                IntStream.range(0, (int) dice.between(4, 14))
                        .mapToObj(number -> "i" + number)
                        .toList());
    }

    /** How far behind its time of writing a tick of this topic may be stamped, and still be sure to be on time. */
    long tolerance(int topic) {
        return toleranceFor(lateness.get(topic));
    }

    long toleranceFor(long allowed) {
        return age == 0 ? allowed - hostSkew : Math.min(allowed, idleAfter - 2 * hostSkew);
    }
}
