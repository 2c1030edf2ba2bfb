package io.polyband.it.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.publisher.Publisher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** A simulated pump, which remembers every reading that it has given to a publisher, and audits a job against them. */
final class Pump {
    /** The device computes its power, and the job reads one of that formula's inputs too. */
    static final String JOB = """
            definitions:
              "{p}.kw": {at: source, expression: "`{p}.volts` * `{p}.amps` / 1000"}
            queries:
              - {id: power, expression: pump.kw, bound: 2%}
              - {id: losses, expression: "pump.amps^2 / pump.celsius", bound: 4%}
            """;

    private static final String TRUTH = JOB.replace("at: source, ", "");

    private final Random random = new Random(1);
    private final List<Tick> readings = new ArrayList<>();
    private double volts = 230;
    private double amps = 12;
    private double celsius = 60;

    /** Publishes the next reading. The publisher answers with the time that it gave it. */
    void step(ToLongFunction<Map<String, Double>> publisher) {
        volts += 0.3 * random.nextGaussian();
        amps += 0.03 * random.nextGaussian();
        celsius += 0.05 * random.nextGaussian();
        Map<String, Double> values = Map.of("volts", volts, "amps", amps, "celsius", celsius);
        long ts = publisher.applyAsLong(values);
        values.forEach((channel, value) -> readings.add(new Tick("pump." + channel, ts, value)));
    }

    int readings() {
        return readings.size();
    }

    /** Waits until no result is false of the readings, which some are while a statement is on its way. */
    void assertAuditPasses(JobTopics topics, double leastOkShare) {
        Workload truth = Workload.of(ConfigFile.parse(TRUTH, List.of()).queries());
        await().atMost(JobTopics.PATIENCE).pollInSameThread().untilAsserted(() -> {
            Audit.Report report = Audit.of(truth, readings.iterator(), topics.results());
            assertThat(report.firstViolation()).isNull();
            assertThat(report.okShare()).isGreaterThanOrEqualTo(leastOkShare);
        });
    }

    /** Takes so many steps, 50 each second. */
    static void run(int steps, Runnable step) {
        for (int taken = 0; taken < steps; taken++) {
            step.run();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    /** Goes on until a condition holds. */
    static void runUntil(Runnable step, Callable<Boolean> condition) {
        await().atMost(JobTopics.PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .until(() -> {
                    run(10, step);
                    return condition.call();
                });
    }

    static boolean allAre(Result.Status status, JobTopics topics) {
        Map<String, Result.Status> latest = new HashMap<>();
        topics.results().forEach(result -> latest.put(result.query(), result.status()));
        return latest.equals(Map.of("power", status, "losses", status));
    }

    /** A Java publisher with {@code ownTimes()}, which is given the wall clock's. */
    static ToLongFunction<Map<String, Double>> stamping(Publisher publisher, String prefix) {
        return values -> {
            long ts = System.currentTimeMillis();
            publisher.publish(
                    ts,
                    values.entrySet().stream()
                            .collect(Collectors.toMap(one -> prefix + one.getKey(), Map.Entry::getValue)));
            return ts;
        };
    }
}
