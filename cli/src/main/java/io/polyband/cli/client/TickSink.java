package io.polyband.cli.client;

import io.polyband.config.Config;
import io.polyband.definition.Definitions;
import io.polyband.definition.Derivation;
import io.polyband.definition.Recipes;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.outlet.KafkaLink;
import io.polyband.outlet.Outlet;
import io.polyband.topic.TickWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Where {@code feed} puts its ticks. It computes the definitions that are {@code at: source}. For one thread at a time. */
sealed interface TickSink extends AutoCloseable {

    static TickSink plain(Config config) {
        return new Plain(config);
    }

    static TickSink filtering(Config config, Duration heartbeat) {
        return new Filtering(config, heartbeat);
    }

    void accept(Tick tick);

    /** Says that the ticks' time has come this far. */
    default void advanceTo(long ts) {}

    /** Called often while no tick comes, with the wall time since the last. */
    default void idle(Duration silence) {}

    /** How many records it has sent. */
    long sent();

    @Override
    void close();

    /** Sends every tick. */
    final class Plain implements TickSink {
        private final Derivation derivation;
        private final TickWriter writer;
        private long sent;

        private Plain(Config config) {
            derivation = new Derivation(new Definitions(config.definitions()).recipes());
            writer = new TickWriter(config.kafka(), config.name());
        }

        @Override
        public void accept(Tick tick) {
            derivation.accept(tick.item(), tick.value(), (item, value) -> {
                writer.send(item.equals(tick.item()) ? tick : new Tick(item, tick.ts(), value));
                sent++;
            });
            writer.takeFailure().ifPresent(lost -> {
                throw lost;
            });
        }

        @Override
        public long sent() {
            return sent;
        }

        @Override
        public void close() {
            writer.close();
        }
    }

    /** Sends what the job's bands call for. */
    final class Filtering implements TickSink {
        /** Heartbeats in a silence are at most this far apart, whatever they are in the ticks' time. */
        private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

        private final Outlet outlet;
        private final Duration renewEvery;
        private Duration renewedAt = Duration.ZERO;
        private long newest;

        private Filtering(Config config, Duration heartbeat) {
            Recipes recipes = new Definitions(config.definitions()).recipes();
            outlet = Outlet.start(
                    new Outlet.Settings(heartbeat, true, false, false),
                    new KafkaLink(config.kafka(), config.name(), Set.of(), true, recipes));
            renewEvery = heartbeat.compareTo(LONGEST_SILENCE) < 0 ? heartbeat : LONGEST_SILENCE;
        }

        @Override
        public void accept(Tick tick) {
            try {
                outlet.publish(Map.of(tick.item(), tick.value()), tick.ts());
            } catch (IllegalArgumentException e) {
                throw new BadInputException(
                        "with --filter, " + e.getMessage() + ". Sort them, or leave --filter out", e);
            }
            newest = tick.ts();
            renewedAt = Duration.ZERO;
        }

        @Override
        public void advanceTo(long ts) {
            outlet.advanceTo(ts);
        }

        /** The next tick may still be of any time after the last, as from a pipe that buffers, so the time must not move. */
        @Override
        public void idle(Duration silence) {
            if (silence.minus(renewedAt).compareTo(renewEvery) >= 0) {
                renewedAt = silence;
                // A job at rest counts from the newest tick at first, and then by the wall clock.
                outlet.renew(Math.max(newest + silence.toMillis(), System.currentTimeMillis()));
            }
        }

        @Override
        public long sent() {
            return outlet.sent();
        }

        @Override
        public void close() {
            outlet.close();
        }
    }
}
