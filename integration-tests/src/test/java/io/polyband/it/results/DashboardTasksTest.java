package io.polyband.it.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.it.Browser;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.RunningJob;
import io.polyband.job.table.TableFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Everyday tasks on the dashboard of one job with a family. */
class DashboardTasksTest {
    private static final String LONG_ID = "a-very-long-id-".repeat(8);

    /** The lowest contrast of any text with what is behind it, as WCAG defines that. */
    private static final String LOWEST_CONTRAST = """
            const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
            const luminance = layers => {
              layers.forEach(colour => { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1); });
              const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map(v => v / 255)
                .map(v => (v <= 0.03928 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
              return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
            };
            const behind = node => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : ["white"]);
            return Math.min(...[...document.querySelectorAll("[data-tone], .quiet, td, a")].filter(node => node.innerText).map(node => {
              const ratio = luminance(behind(node)) / luminance([...behind(node), getComputedStyle(node).color]);
              return Math.max(ratio, 1 / ratio);
            }));
            """;

    @TempDir
    static Path folder;

    private static JobTopics topics;
    private static RunningJob job;
    private static Dashboard dashboard;
    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser();
        Files.writeString(
                folder.resolve("holdings.csv"),
                "account,item,shares,floor\nA,x,1,0\nB,x,3,3000\nB,y,2,3000\nC,y,50,100\n");
        Config config =
                TableFiles.load(JobFile.in(folder, """
                ticks: {lateness: 1s, idle-after: 300ms}
                tables: [{id: holdings, file: holdings.csv, key: [account, item]}]
                queries:
                  - {id: "book.{account}", from: holdings, expression: "sum({shares} * `{item}`)", bound: 1%%,
                     alerts: [{name: low, below: "{floor}"}]}
                  - {id: tight, expression: x / 100, bound: 0.002}
                  - {id: typo, expression: EURUDS, bound: 1}
                  - {id: %s, expression: 123456789012 * x, bound: 1%%}
                """.formatted(LONG_ID)).config(), warning -> {});
        topics = new JobTopics(config);
        topics.sendQuery("live", "{\"expression\":\"x\",\"bound\":1,\"alerts\":[{\"name\":\"cheap\",\"below\":270}]}");
        job = RunningJob.start(config);
        dashboard = Dashboard.start(config, 0);
        Map.of("x", 300.0, "y", 20.0, "EURUSD", 1.1)
                .forEach((item, value) -> topics.send(new Tick(item, MarketFeed.START, value)));
        topics.awaitRest();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : Arrays.<AutoCloseable>asList(browser, dashboard, job, topics)) {
            if (part != null) {
                part.close();
            }
        }
    }

    private static void open(String query) {
        browser.open(URI.create("about:blank"));
        browser.open(dashboard.address().resolve("/#query=" + query));
        browser.awaitText("#queries", "book.{account}", "3 ok");
    }

    private static void awaitInstances(String... ids) {
        await().atMost(JobTopics.PATIENCE)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(
                                browser.run(
                                        "return [...document.querySelectorAll('[aria-level=\"2\"] td:first-child')].map(c => c.title)"))
                        .isEqualTo(List.of(ids)));
    }

    @Test
    void byKeyboardAFamilyOpensSortsAndShowsWhatAnInstanceIsMadeOf() {
        open("");
        browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT);
        awaitInstances("book.A", "book.B", "book.C");
        browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER);
        browser.awaitText("#detail", "book.B", "940", "low, below 3,000: yes");
        browser.awaitText("#parts", "900", "40", "±");
        browser.awaitText("#alerts", "book.B", "low, below 3,000: yes");

        browser.press(Keys.TAB);
        assertThat(browser.focused().getTagName()).isNotEqualTo("tr");
        browser.find("#query-order").sendKeys(Keys.ARROW_DOWN);
        awaitInstances("book.C", "book.B", "book.A");
        browser.press(Keys.END);
        awaitInstances("book.B", "book.C", "book.A");
    }

    @Test
    void aLinkShowsItsQuerysRowOrSaysThatThereIsNone() {
        open("book.C");
        browser.awaitText("#queries [aria-selected=true]", "book.C");

        open("book.Z");
        browser.awaitText("#detail", "There is no such query.");
        assertThat(browser.find("#detail-status").getText()).isEmpty();
    }

    @Test
    void itSaysWhatIsMistypedWhatIsUnreadAndThatTheFeedHasDied() {
        open("typo");
        browser.awaitText("#items", "never seen; did you mean 'EURUSD'?", "no query");
        browser.awaitText("#trouble", "No tick has come for");
        browser.awaitText("#connection", "no ticks");
    }

    @Test
    void anAlertShowsItsThresholdUntilItsQueryIsRemoved() {
        open("live");
        browser.awaitText("#detail", "cheap, below 270: no");
        topics.sendQuery("live", null);

        browser.awaitText("#detail", "removed");
        assertThat(browser.find("#detail-alerts").getText()).isEmpty();
    }

    @Test
    void noErrorLooksLikeABreachAndAllTextCanBeRead() {
        open("tight");
        browser.awaitText("#detail", "bound 0.002");
        assertThat(Double.parseDouble(browser.find("#detail-error").getText().replace("± ", "")))
                .isLessThanOrEqualTo(0.002);
        for (String scheme : List.of("dark", "light")) {
            browser.preferColours(scheme);
            assertThat(((Number) browser.run(LOWEST_CONTRAST)).doubleValue())
                    .as(scheme)
                    .isGreaterThanOrEqualTo(4.5);
        }
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void onAPhoneATapBringsStatusAnswerAndPlotIntoView() {
        try (Browser phone = new Browser()) {
            phone.emulatePhone();
            phone.open(dashboard.address());
            phone.awaitText("#queries", "3 ok");
            phone.find("#queries td[title^=a-very]").click();
            phone.awaitText("#detail-value", "37,0");

            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .untilAsserted(() -> assertThat(phone.run("""
                    return [...document.querySelectorAll("#connection, #detail-status, #detail-value, #plot canvas, .u-legend")]
                      .filter(node => {
                        const box = node.getBoundingClientRect();
                        return box.width == 0 || box.left < 0 || box.top < 0 || box.right > 375 || box.bottom > 667;
                      }).map(node => node.id || node.className);
                    """)).isEqualTo(List.of()));
            assertThat(
                            phone.run(
                                    "return Math.max(...[...document.querySelectorAll('#queries [data-tone]')]"
                                            + ".map(badge => badge.getBoundingClientRect().right), document.documentElement.scrollWidth) <= 375"))
                    .isEqualTo(true);
        }
    }
}
