package io.polyband.benchmark.speed;

import java.time.Duration;
import java.util.function.LongSupplier;

/** How fast a job works through a backlog once it is under way, and how many results it writes meanwhile. */
record Speed(double ticksPerSecond, double cpuMicrosPerTick, double resultsPerTick) {
    private static final double LAST_SHARE = 0.9;

    /** The warm-up ends after its time or at a share of the backlog, whichever comes first. Then the window begins. */
    record Timing(Duration warmUp, double warmShare, Duration window) {
        /** For a job that is fast once it has its bands, and is timed in several rounds. */
        static final Timing ROUND = new Timing(Duration.ofSeconds(15), 0.2, Duration.ofSeconds(3));

        /** For a job that would take minutes to get far. */
        static final Timing SLOW = new Timing(Duration.ofSeconds(4), 0.2, Duration.ofSeconds(4));

        /** Most of the backlog, however long that takes. */
        static final Timing THROUGHOUT = new Timing(Duration.ofDays(1), 0.3, Duration.ofDays(1));
    }

    /** A count of ticks at the moment when it changed, with this process's CPU time. */
    record Sample(long ticks, long nanos, Duration cpu) {
        static Sample after(long known, LongSupplier ticksDone) throws InterruptedException {
            long ticks;
            do {
                Thread.sleep(10);
                ticks = ticksDone.getAsLong();
            } while (ticks <= known);
            return new Sample(
                    ticks,
                    System.nanoTime(),
                    ProcessHandle.current().info().totalCpuDuration().orElseThrow());
        }

        double secondsSince(Sample earlier) {
            return (double) (nanos - earlier.nanos) / 1e9;
        }

        double rateSince(Sample earlier) {
            return (double) (ticks - earlier.ticks) / secondsSince(earlier);
        }
    }

    /** Watches a count of ticks rise towards {@code total}. Samples are taken as it changes, since it does so in bursts. */
    static Speed measure(Run run, LongSupplier ticksDone, long total, Timing timing) throws InterruptedException {
        Sample from = runOn(ticksDone, Sample.after(0, ticksDone), timing.warmUp(), timing.warmShare() * total);
        if (from.ticks() >= LAST_SHARE * total) {
            throw new IllegalStateException("too few ticks to measure on");
        }
        long results = run.results();
        Sample to = runOn(ticksDone, from, timing.window(), LAST_SHARE * total);
        double ticks = (double) (to.ticks() - from.ticks());
        return new Speed(
                to.rateSince(from),
                (double) to.cpu().minus(from.cpu()).toNanos() / 1e3 / ticks,
                (double) (run.results() - results) / ticks);
    }

    private static Sample runOn(LongSupplier ticksDone, Sample start, Duration time, double ticks)
            throws InterruptedException {
        Sample sample = start;
        while (sample.nanos() - start.nanos() < time.toNanos() && sample.ticks() < ticks) {
            sample = Sample.after(sample.ticks(), ticksDone);
        }
        return sample;
    }
}
