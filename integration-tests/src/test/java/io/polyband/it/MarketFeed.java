package io.polyband.it;

import static org.awaitility.Awaitility.await;

import io.polyband.cli.market.Market;
import io.polyband.filter.Tick;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Sends a simulated market to one or more jobs, in the background and at about a live pace. Its time lies in the past
 * and moves only with its ticks, so a busy machine makes none of them late.
 */
public final class MarketFeed implements AutoCloseable {
    public static final long START = Instant.parse("2025-01-06T09:00:00Z").toEpochMilli();

    /** A configuration with queries on the market. More can be appended to it. */
    public static final String CONFIG = """
            ticks: {lateness: 1s}
            queries:
              - {id: portfolio, expression: "100*AAPL + 60*MSFT + (40*SAP + 15*ASML)*EURUSD + 900*`7203.T`/USDJPY", bound: 0.05%}
              - {id: arbitrage, expression: "1000*(SAP.us - SAP*EURUSD)", bound: 200}
              - {id: spill, expression: "pi*((edge.x - centre.x)^2 + (edge.y - centre.y)^2)", bound: 0.3%}
              - {id: apple, expression: "AAPL*EURUSD", bound: 0.05%}
            """;

    private static final int STEP_MS = 10;

    private final List<JobTopics> jobs;
    private final Market market = new Market(7, START);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private long time = START;
    private double appleFactor = 1;
    private boolean flowing = true;

    /** Sends every item's first tick, and goes on in the background. */
    public MarketFeed(JobTopics... jobs) {
        this(STEP_MS, jobs);
    }

    /** The same in longer steps, which leave the jobs fewer times to close. */
    @SuppressWarnings("FutureReturnValueIgnored") // A feed that dies fails the test that waits for its ticks.
    public MarketFeed(int stepMs, JobTopics... jobs) {
        this.jobs = List.of(jobs);
        advance(0);
        thread.scheduleWithFixedDelay(() -> step(stepMs), stepMs, stepMs, TimeUnit.MILLISECONDS);
    }

    public synchronized void pause() {
        flowing = false;
    }

    public synchronized void resume() {
        flowing = true;
    }

    /** Sends the ticks of the next milliseconds at once. */
    public synchronized void advance(long millis) {
        time += millis;
        market.runUntil(time, this::send);
    }

    /** Waits until the ticks of so many more milliseconds have been sent. */
    public void awaitMore(long millis) {
        long target = time() + millis;
        await().atMost(JobTopics.PATIENCE).until(() -> time() >= target);
    }

    /** The time of the newest tick sent. */
    public synchronized long time() {
        return time;
    }

    /** Sends a tick of an item that the market does not have. */
    public synchronized void add(String item, double value) {
        advance(1);
        send(new Tick(item, time, value));
    }

    /** Doubles the price of AAPL from its next tick on, which takes it out of any range. */
    public synchronized void doubleApple() {
        appleFactor *= 2;
    }

    @Override
    public void close() {
        pause();
        thread.shutdown();
    }

    private synchronized void step(int millis) {
        if (flowing) {
            advance(millis);
        }
    }

    private void send(Tick tick) {
        Tick moved = tick.item().equals("AAPL") ? new Tick("AAPL", tick.ts(), tick.value() * appleFactor) : tick;
        jobs.forEach(job -> job.send(moved));
    }
}
