package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.Main;
import io.polyband.cli.market.Market;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparePageTest {
    @TempDir
    Path folder;

    @Test
    void aBrowserDrawsTheTableAndBothPlotsAndShowsAnIdAsText() throws IOException, InterruptedException {
        Programs.find("chromium");
        Path config = Files.writeString(
                folder.resolve("queries.yaml"),
                "queries: [{id: '</script><b>bold</b>', expression: SAP*EURUSD, bound: 0.1%}]");
        StringBuilder csv = new StringBuilder("ts,item,value\n");
        new Market(3, 0).runUntil(5_000, tick -> csv.append(tick.ts() + "," + tick.item() + "," + tick.value() + "\n"));
        Path ticks = Files.writeString(folder.resolve("ticks.csv"), csv);
        Path page = folder.resolve("page.html");
        PrintWriter ignored = new PrintWriter(Writer.nullWriter());

        int status = Main.run(ignored, ignored, "compare", config.toString(), "--ticks=" + ticks, "--html=" + page);

        assertThat(status).isZero();
        String drawn = render(page).replaceAll("(?s)<script.*?</script>", "");
        assertThat(drawn)
                .contains(
                        "<th class=\"\">dual-dab</th>",
                        "Set bands.policy to ",
                        "<th class=\"\">deadband ",
                        "<option>&lt;/script&gt;&lt;b&gt;bold&lt;/b&gt;</option>")
                .containsPattern("(?s)value-plot.*<canvas.*true value.*message-plot.*<canvas");
    }

    @Test
    void withAMistypedItemItSaysWhyThereIsNothingToChoose() throws IOException, InterruptedException {
        Programs.find("chromium");
        Path config = Files.writeString(folder.resolve("typo.yaml"), "queries: [{id: q, expression: APPL, bound: 1}]");
        Path ticks = Files.writeString(folder.resolve("ticks.csv"), "ts,item,value\n2025-01-06T09:00:00Z,AAPL,1\n");
        Path page = folder.resolve("page.html");

        assertThat(Command.run("compare", config, "--ticks=" + ticks, "--html=" + page)
                        .status())
                .isZero();
        assertThat(render(page).replaceAll("(?s)<(script|style).*?</\\1>", ""))
                .contains("did you mean 'AAPL'?", "nothing to compare")
                .doesNotContain("best");
    }

    /** The document as it is once its scripts have run. */
    private String render(Path page) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--no-sandbox");
        }
        Path dump = folder.resolve("drawn.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dump.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(JobTopics.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        } finally {
            browser.destroy();
        }
        return Files.readString(dump);
    }
}
