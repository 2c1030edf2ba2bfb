package io.polyband.benchmark.view;

import io.polyband.view.lookup.LocalPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A simulated table in PostgreSQL, whose rows change at random while it runs, and which remembers when they did. */
final class Customers implements AutoCloseable {
    static final int COUNT = 10_000;

    /** A row's mean time between changes is drawn log-uniformly from this many seconds to a hundred times as many. */
    private static final double FASTEST_SECONDS = 10;

    private static final long STEP_MILLIS = 50;

    private final LocalPostgres database;
    private final Connection connection;
    private final double[] rates = new double[COUNT];

    /** For each row, the times at which its versions 1, 2 and so on were committed. */
    private final List<List<Long>> changes = new ArrayList<>();

    private final Random random = new Random(1);

    Customers(LocalPostgres database) throws SQLException {
        this.database = database;
        database.execute("drop table if exists customers; create table customers (id text primary key, tier int);"
                + " insert into customers select 'c' || n, 0 from generate_series(0, " + (COUNT - 1)
                + ") n; analyze customers");
        connection = DriverManager.getConnection(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD);
        try (Statement settings = connection.createStatement()) {
            // Only look-ups are to use the index, whose scans the database counts.
            settings.execute("set enable_indexscan = off; set enable_bitmapscan = off");
        }
        for (int row = 0; row < COUNT; row++) {
            rates[row] = 1 / (FASTEST_SECONDS * Math.pow(100, random.nextDouble()));
            changes.add(new ArrayList<>());
        }
    }

    /** Changes rows for this long. Every table changes the same rows in the same steps. */
    void change(Duration time) throws SQLException, InterruptedException {
        long start = System.currentTimeMillis();
        try (PreparedStatement update =
                connection.prepareStatement("update customers set tier = tier + 1 where id = any(?)")) {
            for (long step = 0; step < time.toMillis(); step += STEP_MILLIS) {
                Thread.sleep(Math.max(0, start + step - System.currentTimeMillis()));
                int[] rows = IntStream.range(0, COUNT)
                        .filter(row -> random.nextDouble() < rates[row] * STEP_MILLIS / 1000)
                        .toArray();
                update.setArray(
                        1,
                        connection.createArrayOf(
                                "text",
                                IntStream.of(rows).mapToObj(row -> "c" + row).toArray()));
                update.executeUpdate();
                long now = System.currentTimeMillis();
                IntStream.of(rows).forEach(row -> changes.get(row).add(now));
            }
        }
    }

    /** Whether a row had this version at this time, or came to have it later. */
    boolean isCurrent(String id, int tier, long time) {
        List<Long> ofRow = changes.get(Integer.parseInt(id.substring(1)));
        return tier >= ofRow.size() || ofRow.get(tier) > time;
    }

    /** The look-ups that the database has counted, once their connections have closed. */
    long lookups() throws SQLException, InterruptedException {
        Thread.sleep(1_500);
        try (Statement query = connection.createStatement();
                ResultSet answer =
                        query.executeQuery("select idx_scan from pg_stat_user_tables where relname = 'customers'")) {
            answer.next();
            return answer.getLong(1);
        }
    }

    String url() {
        return database.url();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
