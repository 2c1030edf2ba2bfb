package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
    private static final int QUERIES = 300;
    private static final int TICKS = 600;

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void everyResultUpToTheirTimeCanBeReadBeforeTheyCan(String delivery) {
        // Each tick moves every query, so the coordinators are far behind the filter.
        String yaml = IntStream.range(0, QUERIES)
                .mapToObj("  - {id: q%d, expression: x, bound: 1}\n"::formatted)
                .collect(Collectors.joining("", "queries:\n", ""));
        Config config = SharedBroker.config(yaml, "kafka.delivery=" + delivery);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            Set<Long> timesSeen = new HashSet<>();
            for (int burst = 0; burst < 3; burst++) {
                IntStream.range(burst * TICKS / 3, (burst + 1) * TICKS / 3)
                        .forEach(step -> topics.send(new Tick("x", step, 10 * step)));
                long last = topics.ticks().size() - 1L;
                await().atMost(JobTopics.PATIENCE)
                        .pollInterval(Duration.ofMillis(10))
                        .pollInSameThread()
                        .until(() -> {
                            long time = topics.awaitStats(stats -> true).time();
                            if (time >= 0 && timesSeen.add(time)) {
                                assertThat((long) topics.records(Topic.RESULTS).size())
                                        .as("results up to " + time)
                                        .isGreaterThanOrEqualTo((time + 1) * QUERIES);
                            }
                            return time >= last;
                        });
            }

            assertThat(timesSeen).hasSizeGreaterThanOrEqualTo(3);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }
}
