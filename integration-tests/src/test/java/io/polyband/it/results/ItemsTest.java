package io.polyband.it.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.cli.dashboard.Dashboard;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.Command;
import io.polyband.it.HttpGet;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.RunningJob;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ItemsTest {
    private static final long START = MarketFeed.START;

    @Test
    void aMistypedItemIsToldFromOneWhoseTicksAreAllRefused(@TempDir Path folder) throws IOException {
        JobFile file = JobFile.in(folder, """
                ticks: {lateness: 1s, idle-after: 300ms}
                queries:
                  - {id: typo, expression: APPL * EURUSD, bound: 1%}
                  - {id: garbled, expression: MSFT * EURUSD, bound: 1%}
                  - {id: "power.{site}", from: ticks, expression: "2 * `{site}.amps`", bound: 1}
                """);
        try (JobTopics topics = new JobTopics(file.config());
                RunningJob job = RunningJob.start(topics.config());
                Dashboard dashboard = Dashboard.start(topics.config(), 0)) {
            List.of("AAPL", "EURUSD", "north.amps").forEach(item -> topics.send(new Tick(item, START, 1.5)));
            topics.sendRaw(Topic.TICKS, "MSFT", "{\"item\":\"MSFT\",\"value\":\"n/a\"}".getBytes(UTF_8));
            topics.awaitRest();
            topics.sendAside(null, new Tick("EURUSD", START - 5_000, 9));

            topics.awaitResult("typo", result -> result.fault().reason().contains("did you mean 'AAPL'?"));
            Result garbled = topics.awaitResult(
                    "garbled", result -> result.fault().reason().contains("refused"));
            assertThat(garbled.fault().reason()).contains("'MSFT'").doesNotContain("did you mean");
            await().atMost(JobTopics.PATIENCE)
                    .untilAsserted(() -> assertThat(Command.run("items", file.file())
                                    .out()
                                    .lines()
                                    .skip(1)
                                    .map(line -> line.replaceAll(" +", " ").strip()))
                            .satisfiesExactly(
                                    line -> assertThat(line).matches("AAPL 1.5 2025-01-06\\S+ 0 0 none"),
                                    line -> assertThat(line)
                                            .isEqualTo("APPL - - 0 0 typo never seen; did you mean 'AAPL'?"),
                                    line -> assertThat(line).matches("EURUSD 1.5 \\S+ 1 0 typo, garbled"),
                                    line -> assertThat(line)
                                            .startsWith("MSFT - - 0 1 garbled all its ticks were refused: "),
                                    line -> assertThat(line).endsWith(" 0 0 power.north")));
            await().atMost(JobTopics.PATIENCE).untilAsserted(() -> {
                JsonNode first = HttpGet.of(dashboard.address().resolve("/api/items?limit=3"))
                        .json();
                assertThat(first.findValuesAsText("item")).containsExactly("AAPL", "APPL", "EURUSD");
                JsonNode second = HttpGet.of(
                                dashboard.address().resolve(first.path("next").asText()))
                        .json();
                assertThat(second.findValuesAsText("item")).containsExactly("MSFT", "north.amps");
                assertThat(second.path("next").isNull()).isTrue();
            });

            topics.send(new Tick("MSFT", START + 1_000, 2));
            JobFile.awaitValue(topics, "garbled", 3);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }
}
