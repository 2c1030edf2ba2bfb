package io.polyband.it.family;

import static io.polyband.it.JobFile.awaitStatus;
import static io.polyband.it.JobFile.awaitValue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.Command;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.job.table.TableCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicTableTest {
    private static final long START = 1_736_154_000_000L;
    private static final String BOOK = """
            ticks: {idle-after: 300ms}
            definitions: {USDUSD: 1}
            tables: [{id: positions, topic: NAME.positions, key: [account, symbol]}]
            queries:
              - {id: "nav.{account}", from: positions, expression: "sum({quantity} * `{symbol}` * `{currency}USD`)", bound: 0.01}
            """;

    @TempDir
    Path folder;

    @Test
    void loadsTradesBadRowsAndLiveFamiliesAllShowInTheResults() throws IOException {
        JobFile book = JobFile.in(folder, BOOK);
        Config config = book.config();
        String topic = config.name() + ".positions";
        assertThat(load(book, "A,X,USD,100", "A,Y,EUR,10", "B,X,USD,1").err()).contains("3 rows written, 0 deleted");
        try (JobTopics topics = new JobTopics(config);
                RunningJob job = RunningJob.start(config)) {
            Map.of("X", 100.0, "Y", 1_000.0, "EURUSD", 1.5)
                    .forEach((item, value) -> topics.send(new Tick(item, START, value)));
            assertThat(awaitValue(topics, "nav.A", 25_000).ts()).isEqualTo(START);

            // The family waits for its time, which no tick has.
            assertThat(Command.run(
                                    "query",
                                    "add",
                                    book.file(),
                                    "held.{symbol}",
                                    "sum({quantity})",
                                    "--from",
                                    "positions",
                                    "--bound",
                                    "0.5",
                                    "--effective-at",
                                    START + 1_500)
                            .status())
                    .isZero();
            topics.sendRow(
                    topic,
                    "{'account':'A','symbol':'X'}",
                    "{'currency':'USD','quantity':200,'ts':%d}".formatted(START + 1_000));
            topics.send(new Tick("X", START + 1_000, 50));
            topics.send(new Tick("X", START + 2_000, 50));
            assertThat(awaitValue(topics, "held.X", 201).ts()).isEqualTo(START + 1_500);
            assertThat(Promise.resultsOf(topics, "nav.A")).hasSize(1);

            topics.sendRow(
                    topic,
                    "{'account':'A','symbol':'Y'}",
                    "{'currency':'EUR','quantity':'lots','ts':%d}".formatted(START + 3_000));
            assertThat(awaitStatus(topics, "nav.A", Result.Status.UNKNOWN)
                            .fault()
                            .reason())
                    .contains("A, Y", "'lots'");
            await().until(() -> topics.deadLetters().size() == 1);
            assertThat(topics.deadLetters().get(0).topic()).isEqualTo(topic);

            assertThat(load(book, "A,X,USD,200", "C,Y,USD,2").err()).contains("1 rows written, 2 deleted, 1 unchanged");
            long loadedAt = awaitValue(topics, "nav.A", 10_000).ts();
            assertThat(awaitStatus(topics, "nav.B", Result.Status.REMOVED).ts()).isEqualTo(loadedAt);
            assertThat(awaitValue(topics, "nav.C", 2_000).ts()).isEqualTo(loadedAt);

            topics.awaitStats(stats -> stats.time() >= loadedAt);
            JsonNode audit = book.audit();
            assertThat(audit.path("violations").asInt(-1)).as(audit.toString()).isZero();
            assertThat(audit.path("checked").asInt()).isPositive();
            assertThat(audit.path("unchecked").asInt(-1)).isZero();

            // A trade that comes after its time has left the results false since then, and the audit says so.
            topics.sendRow(
                    topic,
                    "late",
                    "{'account':'A','symbol':'Z','currency':'USD','quantity':1,'ts':%d}".formatted(START + 500));
            assertThat(awaitStatus(topics, "nav.A", Result.Status.UNKNOWN).late())
                    .isTrue();
            assertThat(book.audit().at("/falseStretches/0/from").asLong()).isEqualTo(START + 500);

            topics.sendRow(topic, "late", null);
            awaitValue(topics, "nav.A", 10_000);
            topics.sendQuery("held.{symbol}", null);
            awaitStatus(topics, "held.X", Result.Status.REMOVED);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aColumnThatTheTopicsRowsLackIsRefusedAtTheStart() throws IOException {
        JobFile book = JobFile.in(folder, BOOK);
        load(book, "A,X,USD,100");

        assertThatThrownBy(() -> TableCheck.prepare(
                        ConfigFile.parse(Files.readString(book.file()).replace("{quantity}", "{amount}"), List.of())))
                .hasMessageContainingAll("configuration:7", "unknown column 'amount'");
    }

    private Command load(JobFile book, String... rows) throws IOException {
        Path file = Files.writeString(
                folder.resolve("positions.csv"), "account,symbol,currency,quantity\n" + String.join("\n", rows));
        Command load = Command.run("table", "load", book.file(), "positions", file);
        assertThat(load.status()).as(load.err()).isZero();
        return load;
    }
}
