package io.polyband.cli.client;

import io.polyband.input.BadInputException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds recorded ticks back to a multiple of their own pace. */
final class Pace {
    private static final Pattern SPEED = Pattern.compile("(?i)(\\d{0,12}\\.?\\d{1,12})x?");
    private static final long LONGEST_NAP_NANOS = 100_000_000;

    private final double speed;
    private boolean started;
    private long firstTs;
    private long startedAt;

    private Pace(double speed) {
        this.speed = speed;
    }

    /** Reads a speed such as {@code 10x}. Null means no waiting. */
    static Pace parse(@Nullable String text) {
        if (text == null) {
            return new Pace(Double.POSITIVE_INFINITY);
        }
        Matcher speed = SPEED.matcher(text);
        if (!speed.matches() || Double.parseDouble(speed.group(1)) == 0) {
            throw new BadInputException("--speed must be a factor above zero, such as 10x or 0.5x");
        }
        return new Pace(Double.parseDouble(speed.group(1)));
    }

    /** The ticks' time that passes in this much wall time, but no less than that; empty if there is no pace. */
    Optional<Duration> inTicksTime(Duration wall) {
        return Double.isInfinite(speed)
                ? Optional.empty()
                : Optional.of(Duration.ofMillis((long) (wall.toMillis() * Math.max(1, speed))));
    }

    /** Returns when a tick is due, or as soon as it is to hurry. In a long wait, it tells now and then how far the ticks' time has come. */
    void awaitTurn(long ts, LongConsumer whileWaiting, BooleanSupplier hurry) {
        if (Double.isInfinite(speed)) {
            return;
        }
        if (!started) {
            started = true;
            firstTs = ts;
            startedAt = System.nanoTime();
        }
        for (double left = nanosUntil(ts); left > 0 && !hurry.getAsBoolean(); left = nanosUntil(ts)) {
            if (left > LONGEST_NAP_NANOS) {
                whileWaiting.accept(ts - (long) Math.ceil(left * speed / 1e6));
            }
            LockSupport.parkNanos(Math.min(LONGEST_NAP_NANOS, (long) left));
        }
    }

    private double nanosUntil(long ts) {
        return (ts - firstTs) * 1e6 / speed - (System.nanoTime() - startedAt);
    }
}
