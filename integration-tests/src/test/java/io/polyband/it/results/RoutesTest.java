package io.polyband.it.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.Command;
import io.polyband.it.HttpGet;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Programs;
import io.polyband.it.PrometheusRules;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutesTest {
    private static final String TOKEN = "a-token-of-some-length";

    @TempDir
    Path folder;

    @Test
    void healthFollowsTheJobAndPrometheusCanReadTheMetricsThatItsRulesName() throws IOException {
        String promtool = Programs.find("promtool");
        try (LoopbackServer hook = new LoopbackServer()) {
            Config config = SharedBroker.config(
                    "queries: [{id: q, expression: x, bound: 1}]",
                    "alerts.webhook.url=" + hook.url(),
                    "ticks.idle-after=300ms");
            try (JobTopics topics = new JobTopics(config);
                    Dashboard dashboard = Dashboard.start(config, 0)) {
                URI health = dashboard.address().resolve("/healthz");
                assertThat(HttpGet.of(health).status()).isEqualTo(503);
                try (RunningJob job = RunningJob.start(config)) {
                    topics.send(new Tick("x", MarketFeed.START, 1));
                    topics.sendRaw(
                            Topic.ENRICHED,
                            "v",
                            "{\"kind\":\"end\",\"view\":\"v\",\"estimatedAccuracy\":1}".getBytes(UTF_8));
                    URI metrics = dashboard.address().resolve("/metrics");
                    await().atMost(JobTopics.PATIENCE)
                            .untilAsserted(() -> assertThat(HttpGet.of(metrics).body())
                                    .containsPattern("polyband_queries\\S+status=\"ok\"} 1")
                                    .contains(PrometheusRules.metricsOf("polyband_")
                                            .toArray(String[]::new)));
                    Files.writeString(
                            folder.resolve("page"), HttpGet.of(metrics).body());

                    assertThat(Programs.run(folder, "sh", "-c", promtool + " check metrics < page"))
                            .isEmpty();
                    assertThat(HttpGet.of(health).status()).isEqualTo(200);
                    assertThat(job.flink().checkHealth()).isEmpty();
                }
                await().atMost(JobTopics.PATIENCE)
                        .until(() -> HttpGet.of(health).status() == 503);
                assertThat(HttpGet.of(dashboard.address().resolve("/metrics")).body())
                        .containsPattern("polyband_up\\S+ 0")
                        .doesNotContain("polyband_queries");
            }
        }
    }

    @Test
    void theRulesPassPromtoolsChecksAndTheirOwnTests() {
        String promtool = Programs.find("promtool");
        Path rules = PrometheusRules.FILE;

        assertThat(Programs.run(rules.getParent(), promtool, "check", "rules", rules))
                .contains("SUCCESS");
        assertThat(Programs.run(rules.getParent(), promtool, "test", "rules", "rules-test.yaml"))
                .contains("SUCCESS");
    }

    @Test
    void anAddressNeedsATokenAndThenEveryRouteAsksForIt() throws IOException {
        JobFile file = JobFile.in(folder, "queries: []");
        // No host has this address, which is kept for documents.
        assertThat(Command.run("dashboard", file.file(), "--listen=192.0.2.1").err())
                .contains("needs a token");

        Path token = Files.writeString(folder.resolve("token"), TOKEN + "\r\n", StandardCharsets.UTF_16);
        int port = ChildJvm.freePort();
        try (ChildJvm dashboard = ChildJvm.polyband(
                folder, Map.of(), "dashboard", file.file(), "--port=" + port, "--token-file=" + token)) {
            dashboard.awaitOutput("Dashboard: ");
            String login = Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8));
            for (String path : List.of("/", "/page/state", "/api/results", "/api/items", "/metrics", "/healthz")) {
                URI address = URI.create("http://127.0.0.1:" + port + path);
                assertThat(HttpGet.of(address).status()).isEqualTo(401);
                assertThat(HttpGet.of(address, "Authorization", "Bearer " + TOKEN + "x")
                                .status())
                        .isEqualTo(401);
                assertThat(HttpGet.of(address, "Authorization", "Bearer " + TOKEN)
                                .status())
                        .isIn(200, 503);
                assertThat(HttpGet.of(address, "Authorization", "Basic " + login)
                                .status())
                        .isIn(200, 503);
            }
            assertThat(dashboard.output()).doesNotContain(TOKEN);
        }
    }
}
