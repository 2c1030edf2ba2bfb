package io.polyband.it.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.it.Browser;
import io.polyband.it.JobTopics;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DashboardTest {
    /** Counts the plot's pixels in the translucent blue of the error band. */
    private static final String SHADED_PIXELS = """
            const canvas = document.querySelector("#plot canvas");
            const rgba = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
            return rgba.filter((alpha, i) => i % 4 == 3 && alpha > 20 && alpha < 60 && rgba[i - 1] > 2 * rgba[i - 3]).length;
            """;

    @Test
    void showsARunningJobInABrowser() {
        Config config = SharedBroker.config("""
                queries:
                  - {id: product, expression: x*y, bound: 1%, alerts: [{name: high, above: 150}]}
                  - {id: "<img src=x>", expression: x + absent, bound: 1}
                """);
        try (Browser browser = new Browser();
                RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config);
                Dashboard dashboard = Dashboard.start(config, 0)) {
            browser.open(dashboard.address());
            long start = System.currentTimeMillis();
            topics.send(new Tick("x", start, 10));
            topics.send(new Tick("y", start, 20));
            topics.sendRaw(Topic.TICKS, "x", "<script>broken".getBytes(UTF_8));

            browser.awaitText("#detail", "product", "ok", "200", "high, above 150: yes", "x*y", "bound 1%");
            browser.awaitText("#items tbody", "absent", "x", "y", "±");
            browser.awaitText("#dead-letters", "JSON", "<script>broken");
            browser.awaitText("#dead-count", "1");

            long later = System.currentTimeMillis();
            IntStream.range(0, 98).forEach(i -> topics.send(new Tick("x", later, 10 + i * 1e-6)));
            topics.send(new Tick("unused", later, 1));
            topics.send(new Tick("x", later + 1, 5));
            browser.awaitText("#detail", "100.", "high, above 150: no");
            browser.awaitText("#saved-detail", "of 101 ticks");
            topics.awaitRest();
            browser.awaitText("#cost-detail", topics.results().size() + " results", " written");
            assertThat((Long) browser.run(SHADED_PIXELS)).isPositive();

            browser.find("#queries tbody tr:nth-child(2)").click();
            browser.awaitText("#detail", "<img src=x>", "unknown", "no tick yet: absent");
            assertThat(browser.count("main img, main script")).isZero();
            assertThat(browser.complaints()).isEmpty();
            assertThat(job.flink().isRunning()).isTrue();
        }
    }

    @Test
    void findsOneAmongTenThousandQueries() {
        Config config = SharedBroker.config(IntStream.range(0, 10_000)
                .mapToObj(i -> "{id: q" + i + ", expression: x, bound: 1}")
                .collect(Collectors.joining(
                        ",", "views: [{id: fans, window: {size: 1m}, budget: 8}]\nqueries: [", "]")));
        try (Browser browser = new Browser();
                JobTopics topics = new JobTopics(config)) {
            assertThat(topics.results()).isEmpty();
            IntStream.range(0, 10_000).forEach(i -> result(topics, "q" + i, i == 7_777 ? "degraded" : "ok"));
            topics.sendRaw(Topic.ENRICHED, "fans", """
                    {"kind":"end","view":"fans","windowEnd":0,"rows":17,"missing":2,"lookups":3,"estimatedAccuracy":0.88}
                    """.getBytes(UTF_8));
            try (Dashboard dashboard = Dashboard.start(config, 0)) {
                browser.open(dashboard.address());
                browser.awaitText("#ok", "9,999 of 10,000");
                browser.awaitText("#views", "fans", "88.0%", "3 of 8");
                assertThat(browser.count("#queries tbody tr")).isEqualTo(50);

                browser.find("[aria-label='Next queries']").click();
                browser.awaitText("#queries .pager", "51–100 of 10,000");
                browser.find("#query-search").sendKeys("Q777");
                browser.awaitText("#queries .pager", "1–11 of 11");
                browser.find("#query-status [value=not-ok]").click();
                browser.awaitText("#detail", "q7777", "degraded", "1,234.568", "± 1.501");
            }
            browser.awaitText("#trouble", "does not answer");
        }
    }

    @Test
    void givesAQuerysLatestResultAsJsonToLocalNamesOnly() throws IOException {
        Config config = SharedBroker.config("queries: []");
        try (Dashboard dashboard = Dashboard.start(config, 0)) {
            int port = dashboard.address().getPort();
            String path = "/api/results/a%2Fb%20+%C3%A9";
            assertThat(get(port, path, "localhost")).startsWith("HTTP/1.1 503");

            try (JobTopics topics = new JobTopics(config)) {
                String record = result(topics, "a/b +é", "ok");
                await().atMost(JobTopics.PATIENCE)
                        .untilAsserted(() -> assertThat(get(port, path, "127.0.0.1:" + port))
                                .startsWith("HTTP/1.1 200")
                                .endsWith(record));
            }
            assertThat(get(port, "/api/results/other", "localhost")).startsWith("HTTP/1.1 404");
            assertThat(get(port, path, "localhost.example")).startsWith("HTTP/1.1 421");
            assertThatThrownBy(() -> Dashboard.start(config, port))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("--port");
        }
    }

    private static String result(JobTopics topics, String query, String status) {
        String record = "{\"query\":\"%s\",\"ts\":1,\"value\":1234.5678,\"error\":1.5,\"status\":\"%s\"}"
                .formatted(query, status);
        topics.sendRaw(Topic.RESULTS, query, record.getBytes(UTF_8));
        return record;
    }

    /** Java's HTTP client does not let a caller choose the Host header. */
    private static String get(int port, String path, String host) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String request = "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
