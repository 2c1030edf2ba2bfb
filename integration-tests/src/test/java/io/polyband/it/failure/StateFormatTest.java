package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.topic.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class StateFormatTest {
    private static final Path FORMAT_1 = Path.of("src/test/savepoints/format-1").toAbsolutePath();

    @Test
    void aSavepointOfFormatOneStillOpensWithItsValuesWaitingTicksAndLiveQueries()
            throws ExecutionException, InterruptedException {
        Config config = Fixture.config(
                "  - {id: added, expression: unread*x, bound: 5}\n",
                "flink.execution.state-recovery.path=" + FORMAT_1.toUri());
        try (JobTopics topics = new JobTopics(config)) {
            // The topics reach the saved offsets, but hold nothing from which the state could be rebuilt.
            topics.sendRaw(Topic.QUERIES, "placeholder", null);
            Fixture.send(topics, 0, Fixture.SAVED_STEPS);
            topics.deleteTicks();
            Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);

            try (RunningJob job = RunningJob.start(config)) {
                Promise.assertAllOnTime(topics);
                long restoredAt = Fixture.START + 100L * (Fixture.SAVED_STEPS - 1) - 1_000;
                List<Tick> ticks = Promise.from(restoredAt, topics.ticks());
                config.queries().forEach(query -> Promise.assertKept(topics, query, ticks));
                Promise.assertKept(topics, QueryJson.read("live", Fixture.LIVE_QUERY), ticks);
                assertThat(Promise.resultsOf(topics, "live").get(0)).satisfies(first -> {
                    assertThat(first.ts()).isEqualTo(restoredAt);
                    assertThat(first.revision()).isEqualTo("r1");
                    assertThat(first.alerts()).containsOnlyKeys("high");
                });
                Promise.assertAuditPasses(topics);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }
}
