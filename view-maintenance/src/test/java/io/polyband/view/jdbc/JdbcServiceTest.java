package io.polyband.view.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Client;
import io.polyband.view.lookup.LocalPgBouncer;
import io.polyband.view.lookup.LocalPostgres;
import io.polyband.view.lookup.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcServiceTest {
    private static final String BY_NAME = "select followers from users where name = ?";
    private static final Reply FOUND = new Reply.Found(Map.of("followers", Value.of(12_088)));

    private static final RowLayout ALL_COLUMNS = new RowLayout(Map.of(), null, false, null);
    private static final String KINDS = """
        select '\\x01ff'::bytea b, array[1, 2] a, (-1234.5)::money m, 'AB'::char(8) c, '{"x": [1.50]}'::jsonb j, 0.1::real r,
          '2025-01-06 10:00+01'::timestamptz t, array[['a', null]] n where ? = 1""";

    private static LocalPostgres database;
    private Client client;

    @BeforeAll
    static void startDatabase() throws IOException, SQLException {
        database = new LocalPostgres();
        database.execute("""
                create table users (id bigint, name text, followers numeric, verified boolean, city text);
                insert into users values (1, 'o''hara', 12088.00, true, null), (2, 'twin', 1, false, ''), (3, 'twin', 2, false, '')
                """);
    }

    @AfterAll
    static void stopDatabase() throws IOException {
        if (database != null) {
            database.close();
        }
    }

    @AfterEach
    void stopClient() {
        client.close();
    }

    @Test
    void bindsTheKeyToANumericColumnAndReadsEachType() {
        start("select name, followers, verified, city from users where id = ? or -id = ?", Map.of());

        assertThat(client.ask("1"))
                .isEqualTo(new Reply.Found(Map.of(
                        "name", new Value.Text("o'hara"),
                        "followers", Value.of(12_088),
                        "verified", new Value.Flag(true),
                        "city", new Value.Null())));
        assertThat(client.failure("one")).contains("does not fit");
    }

    @Test
    void aKeyCannotChangeTheSql() {
        start(BY_NAME, Map.of("followers", "FOLLOWERS"));

        assertThat(client.ask("x' or '1'='1")).isEqualTo(new Reply.NotFound());
        assertThat(client.ask("x'; drop table users; --")).isEqualTo(new Reply.NotFound());
        assertThat(client.ask("o'hara")).isEqualTo(FOUND);
        assertThat(client.failure("twin")).contains("more than one row");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select followers from absent where name = ?          | does not exist
            select city from users where name = ?                | no column 'followers', only [city]
            delete from users where name = ? returning followers | read-only
            select 1 / (id - 1) from users where name = ?        | division by zero
            select (select id from users) where ? = 'o''hara'    | more than one row
            """)
    void aFaultyQueryIsAFailureWithAReason(String query, String reason) {
        start(query, Map.of("followers", "followers"));

        assertThat(client.failure("o'hara")).contains(reason);
    }

    @Test
    void aSlowQueryTimesOut() {
        start(
                new JdbcEndpoint(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD, "select pg_sleep(?)"),
                ALL_COLUMNS,
                1);

        await().atMost(Client.PATIENT)
                .untilAsserted(() -> assertThat(client.failure("60")).contains("timed out"));
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        start(
                new JdbcEndpoint(database.url() + "?user=polyband&password=wrong-s3cret", null, null, BY_NAME),
                ALL_COLUMNS,
                1);

        await().atMost(Client.PATIENT)
                .untilAsserted(() -> assertThat(client.failure("a"))
                        .contains("refused the credentials")
                        .doesNotContain("s3cret"));
    }

    @Test
    void lookUpsFailWhileTheDatabaseIsDownAndWorkWhenItIsBack() throws IOException {
        database.stop();
        try {
            start(
                    new JdbcEndpoint(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD, BY_NAME),
                    ALL_COLUMNS,
                    1);
            assertThat(client.failure("o'hara")).contains("cannot be reached");
        } finally {
            database.start();
        }
        await().atMost(Client.PATIENT).until(() -> FOUND.equals(client.ask("o'hara")));
    }

    @Test
    void theSameRowAlwaysGivesTheSameFields() {
        start(KINDS, Map.of());
        Reply first = client.ask("1");

        assertThat(((Reply.Found) first).fields())
                .containsAllEntriesOf(Map.of(
                        "b",
                        new Value.Text("\\x01ff"),
                        "a",
                        new Value.Text("{1,2}"),
                        "m",
                        Value.of(-1234.5),
                        "c",
                        new Value.Text("AB"),
                        "j",
                        new Value.Text("{\"x\": [1.50]}"),
                        "r",
                        Value.of(0.1)));
        assertThat(Stream.generate(() -> client.ask("1")).limit(20)).containsOnly(first);
    }

    @Test
    void typesCanTakeTheirFormsInJsonAndAColumnCanTellOfTheLastChange() {
        start(
                endpoint(database.url(), KINDS),
                new RowLayout(Map.of("a", "a", "j", "j", "t", "t", "n", "n"), "t", true, null),
                20);

        assertThat(client.ask("1"))
                .isEqualTo(new Reply.Found(
                        Map.of(
                                "a",
                                new Value.Json("[1,2]"),
                                "j",
                                new Value.Json("{\"x\":[1.50]}"),
                                "t",
                                new Value.Text("2025-01-06T09:00:00Z"),
                                "n",
                                new Value.Json("[[\"a\",null]]")),
                        Reply.Version.of(OptionalLong.of(1_736_154_000_000L))));
    }

    @Test
    void aPreloadGivesTheFieldsThatALookUpWould() throws InterruptedException {
        RowLayout.Preload all =
                new RowLayout.Preload("select 12088 followers, 'k' || n as name from generate_series(1, 2500) n", null);
        start(endpoint(database.url(), BY_NAME), new RowLayout(Map.of(), null, false, all), 20);

        assertThat(client.preload()).isEmpty();
        assertThat(client.replies).hasSize(2500).containsEntry("k2500", FOUND);
    }

    @Test
    void aPreloadTakesItsKeyFromTheColumnThatTheLookUpUsesAndRefusesTwoRowsForOne() throws InterruptedException {
        start(
                endpoint(database.url(), "select * from users where name = ?"),
                new RowLayout(Map.of(), null, false, new RowLayout.Preload("select * from users", null)),
                20);

        assertThat(client.preload()).contains("the query gave more than one row for a key");
        assertThat(client.replies).isEmpty();
    }

    @Test
    void behindPgBouncerLookUpsWorkAndOthersCanStillWrite(@TempDir Path folder) throws IOException, SQLException {
        try (LocalPgBouncer pooler = new LocalPgBouncer(database, folder);
                Connection other =
                        DriverManager.getConnection(pooler.url(), LocalPostgres.USER, LocalPostgres.PASSWORD);
                Statement statement = other.createStatement()) {
            start(endpoint(pooler.url(), BY_NAME), ALL_COLUMNS, 20);

            for (int round = 0; round < 12; round++) {
                assertThat(client.round(3, Client.PATIENT, "o'hara", "x", "y").failed())
                        .isZero();
                assertThat(statement.executeUpdate("update users set verified = true where id = 1"))
                        .isEqualTo(1);
            }
            assertThat(client.replies).containsEntry("o'hara", FOUND);
        }
    }

    private static JdbcEndpoint endpoint(String url, String query) {
        return new JdbcEndpoint(url, LocalPostgres.USER, LocalPostgres.PASSWORD, query);
    }

    private void start(String query, Map<String, String> fields) {
        start(endpoint(database.url(), query), new RowLayout(fields, null, false, null), 20);
    }

    private void start(JdbcEndpoint endpoint, RowLayout layout, int timeoutSeconds) {
        client = new Client(new JdbcService(endpoint, layout, Duration.ofSeconds(timeoutSeconds), 2));
    }
}
