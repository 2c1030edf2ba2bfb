package io.polyband.benchmark.soak;

import io.polyband.clock.Ranks;
import io.polyband.filter.Tick;
import java.util.ArrayList;
import java.util.List;

/** The producers: one for each item, whose clock and habits change now and then. */
final class Feeds {

    /** What a producer is doing. */
    private enum Mood {
        PUNCTUAL,
        QUIET,
        AHEAD,
        BEHIND,
        STOPPED_CLOCK
    }

    private final class Feed {
        final String item;
        final int topic = (int) dice.between(0, conditions.lateness().size() - 1);
        final int key = (int) dice.between(0, 100);
        final int home = key % kafka.shape(topic).size();
        final boolean strewn = !conditions.lossy() && dice.chance(0.3);
        final long every = dice.pick(10L, 10L, 30L, 300L, 3_000L);
        final double volatility = dice.pick(1e-4, 1e-3, 1e-2);
        double value = dice.pick(1.1, 97.3, -4_000.7, 1e-3);
        Mood mood = Mood.PUNCTUAL;
        long skew;
        long stoppedAt;

        Feed(String item) {
            this.item = item;
        }

        void changeMood() {
            mood = conditions.lossy()
                    ? dice.pick(Mood.PUNCTUAL, Mood.QUIET)
                    : dice.pick(Mood.PUNCTUAL, Mood.PUNCTUAL, Mood.QUIET, dice.pick(Mood.values()));
            stoppedAt = time();
            skew = switch (mood) {
                case AHEAD -> lead();
                case BEHIND -> -dice.pick(300L, 3_000L, 10_000L, Conditions.HOUR);
                case PUNCTUAL, QUIET, STOPPED_CLOCK -> 0;
            };
        }

        void tick() {
            long jitter = conditions.lossy()
                    ? 0
                    : dice.pick(0L, conditions.tolerance(topic), dice.between(0, conditions.tolerance(topic)));
            send(mood == Mood.STOPPED_CLOCK ? stoppedAt : time() + skew - jitter, rank());
        }

        int rank() {
            int size = kafka.shape(topic).size();
            return Ranks.of(topic, strewn ? (int) dice.between(0, size - 1) : (conditions.lossy() ? home : key) % size);
        }

        void send(long ts, int rank) {
            value *= dice.chance(0.001) ? dice.pick(0.5, 2.0, -1.0) : 1 + volatility * dice.gaussian();
            Tick tick = new Tick(item, ts, dice.chance(0.001) ? Double.NaN : value);
            long stamp = conditions.brokerStamps() ? kafka.now : ts + conditions.age();
            kafka.write(tick, rank, stamp, ts >= time() - conditions.tolerance(Ranks.topic(rank)));
            // A row changes at the very timestamp of a tick of its item, as at a split.
            if (trading && dice.chance(conditions.trades())) {
                kafka.write(Book.trade(
                        ts,
                        item,
                        kafka.tableRank(),
                        kafka.everyTick.size(),
                        stamp,
                        ts >= time() - conditions.toleranceFor(Book.LATENESS),
                        dice));
            }
        }
    }

    private final Conditions conditions;
    private final MadeUpKafka kafka;
    private final Dice dice;
    private final List<Feed> feeds = new ArrayList<>();
    private long silentUntil;
    private boolean trading = true;

    Feeds(Conditions conditions, MadeUpKafka kafka, Dice dice) {
        this.conditions = conditions;
        this.kafka = kafka;
        this.dice = dice;
        conditions.items().forEach(item -> feeds.add(new Feed(item)));
    }

    /** The present, in the ticks' own time. */
    long time() {
        return kafka.now - conditions.age();
    }

    /** Writes the ticks of so many milliseconds. */
    void misbehave(long millis) {
        if (dice.happens(millis, 20_000)) {
            silentUntil = kafka.now + dice.between(500, 6_000);
        }
        for (Feed feed : feeds) {
            if (dice.happens(millis, 8_000)) {
                feed.changeMood();
            }
            if (kafka.now >= silentUntil && feed.mood != Mood.QUIET && dice.happens(millis, feed.every)) {
                feed.tick();
            }
        }
        if (!conditions.lossy() && dice.happens(millis, 15_000)) {
            Feed stray = dice.oneOf(feeds);
            long ts = time() + lead();
            kafka.tickRanks().forEach(rank -> stray.send(ts, rank));
        }
    }

    /** One producer is punctual. Another, if the clock has passed its time, is hours behind. */
    void behave(long clock) {
        trading = false;
        feeds.get(0).send(time(), feeds.get(0).rank());
        long behind = time() - 3 * Conditions.HOUR;
        if (behind < clock - Conditions.HOUR && !conditions.lossy()) {
            feeds.get(1).send(behind, feeds.get(1).rank());
        }
    }

    /** A recording has no wall clock to be ahead of. */
    private long lead() {
        return conditions.age() > 0 ? 0 : dice.between(0, conditions.maxAhead() - conditions.hostSkew());
    }
}
