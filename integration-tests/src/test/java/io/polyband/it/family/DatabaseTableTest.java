package io.polyband.it.family;

import static io.polyband.it.JobFile.awaitStatus;
import static io.polyband.it.JobFile.awaitValue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Clients;
import io.polyband.view.lookup.LocalPostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTableTest {
    private static final String QUERIES = """
            ticks: {idle-after: 300ms}
            queries:
              - {id: "nav.{account}", from: positions, expression: "sum({quantity} * `{symbol}`)", bound: 0.01}
            """;
    private static final String SCHEMA = """
            create table positions (id serial primary key, account text, symbol text, quantity numeric(12, 2));
            insert into positions (account, symbol, quantity) values ('A', 'X', 1.25), ('A', 'Y', 2), ('B', 'X', 3);
            """;

    @TempDir
    Path folder;

    @Test
    void aPolledTableFollowsTheDatabaseAndIsStaleWhileThatIsAway() throws IOException, SQLException {
        try (LocalPostgres database = new LocalPostgres()) {
            database.execute(SCHEMA);
            Config config = JobFile.in(
                            folder, QUERIES + """
                    tables:
                      - id: positions
                        key: [account, symbol]
                        every: 200ms
                        jdbc: {url: "%s", user: %s, password: %s, timeout: 1s, query: "select account, symbol, quantity from positions"}
                    """.formatted(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD))
                    .config();
            try (JobTopics topics = new JobTopics(config);
                    RunningJob job = RunningJob.start(config)) {
                assertFollows(database, topics);

                database.stop();
                assertThat(awaitStatus(topics, "nav.A", Result.Status.STALE)
                                .fault()
                                .reason())
                        .contains("positions may be out of date");
                database.start();
                database.execute("insert into positions (account, symbol, quantity) values ('A', 'X', 2)");
                awaitValue(topics, "nav.A", 250);

                assertThat(topics.json("results").toString()).doesNotContain(LocalPostgres.PASSWORD);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    /** The database's key is not the table's, it logs no old rows, and its decimals come as Base64 with a schema. */
    @Test
    void aTableFollowsDebezium() throws IOException, SQLException, ExecutionException, InterruptedException {
        Config config = JobFile.in(
                        folder,
                        QUERIES + "tables: [{id: positions, topic: NAME.public.positions, key: [account, symbol]}]")
                .config();
        // A truncation has no key, so its topic cannot be compacted.
        try (Admin admin = Clients.admin(config.kafka())) {
            admin.createTopics(List.of(new NewTopic(config.name() + ".public.positions", 2, (short) 1)))
                    .all()
                    .get();
        }
        try (LocalPostgres database = new LocalPostgres();
                JobTopics topics = new JobTopics(config)) {
            database.execute(SCHEMA);
            AtomicInteger captured = new AtomicInteger();
            try (DebeziumEngine<ChangeEvent<String, String>> debezium = DebeziumEngine.create(
                            io.debezium.engine.format.Json.class)
                    .using(connector(config.name(), database))
                    .notifying(change -> {
                        topics.sendRow(change.destination(), change.key(), change.value());
                        captured.incrementAndGet();
                    })
                    .build()) {
                new Thread(debezium, "debezium").start();
                await().atMost(JobTopics.PATIENCE).until(() -> captured.get() == 3);
                topics.flush();
                try (RunningJob job = RunningJob.start(config)) {
                    assertFollows(database, topics);

                    database.execute("truncate positions");
                    awaitStatus(topics, "nav.A", Result.Status.REMOVED);
                    assertThat(topics.deadLetters()).isEmpty();
                    assertThat(job.flink().checkHealth()).isEmpty();
                }
            }
        }
    }

    private static void assertFollows(LocalPostgres database, JobTopics topics) throws SQLException {
        long now = System.currentTimeMillis();
        topics.send(new Tick("X", now, 100));
        topics.send(new Tick("Y", now, 10));
        awaitValue(topics, "nav.A", 145);
        awaitValue(topics, "nav.B", 300);

        database.execute(
                "update positions set quantity = 5 where symbol = 'Y'; update positions set account = 'C' where account = 'B'");
        awaitValue(topics, "nav.A", 175);
        awaitValue(topics, "nav.C", 300);
        awaitStatus(topics, "nav.B", Result.Status.REMOVED);

        database.execute("delete from positions where account = 'A' and symbol = 'X'");
        awaitValue(topics, "nav.A", 50);
    }

    private static Properties connector(String prefix, LocalPostgres database) {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "name", prefix,
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "plugin.name", "pgoutput",
                "skipped.operations", "none",
                "topic.prefix", prefix,
                // The engine never connects to a broker, but its settings must name one.
                "bootstrap.servers", SharedBroker.address()));
        properties.putAll(Map.of(
                "database.hostname",
                "127.0.0.1",
                "database.port",
                Integer.toString(
                        URI.create(database.url().substring("jdbc:".length())).getPort()),
                "database.dbname",
                "postgres",
                "database.user",
                LocalPostgres.USER,
                "database.password",
                LocalPostgres.PASSWORD));
        return properties;
    }
}
