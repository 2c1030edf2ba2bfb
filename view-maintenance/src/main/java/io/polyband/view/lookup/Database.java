package io.polyband.view.lookup;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.polyband.input.BadInputException;
import io.polyband.view.lookup.Reply.Fault;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A pool of read-only connections to one database. No message of it holds the address or the credentials. */
public final class Database implements AutoCloseable {
    private static final String POSTGRESQL = "jdbc:postgresql:";
    private static final long SHORTEST_POOL_WAIT_MILLIS = 250;

    private static final int FETCH_SIZE = 10_000;

    private final JdbcEndpoint endpoint;
    private final Duration timeout;
    private final int concurrency;
    private final HikariDataSource pool;

    /** A query's whole answer. A null is an empty cell. */
    public record Snapshot(List<String> columns, List<Map<String, String>> rows) {}

    /**
     * Starts the pool without waiting for the database, which may be down for now.
     *
     * @throws IllegalArgumentException if no driver takes the address
     */
    public Database(JdbcEndpoint endpoint, Duration timeout, int concurrency) {
        this.endpoint = endpoint;
        this.timeout = timeout;
        this.concurrency = concurrency;
        try {
            pool = new HikariDataSource(poolSettings());
        } catch (RuntimeException mayQuoteTheAddress) {
            throw new IllegalArgumentException("the JDBC url is malformed, or its driver is not on the class path");
        }
    }

    /** Runs the endpoint's query, which has no parameter, or throws a {@link BadInputException} with the reason. */
    public Snapshot readAll(int maxRows) {
        try (Connection connection = connect()) {
            // Outside a transaction, PostgreSQL's driver holds the whole answer at once.
            connection.setAutoCommit(false);
            try (java.sql.Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(timeoutSeconds());
                statement.setFetchSize(FETCH_SIZE);
                try (ResultSet answer = statement.executeQuery(endpoint.query())) {
                    return read(answer, maxRows);
                }
            }
        } catch (SQLException mayHoldCredentials) {
            throw new BadInputException(failure(mayHoldCredentials).reason());
        }
    }

    private static Snapshot read(ResultSet answer, int maxRows) throws SQLException {
        List<String> columns = new ArrayList<>();
        while (columns.size() < answer.getMetaData().getColumnCount()) {
            columns.add(answer.getMetaData().getColumnLabel(columns.size() + 1));
        }
        List<Map<String, String>> rows = new ArrayList<>();
        while (answer.next()) {
            if (rows.size() == maxRows) {
                throw new BadInputException("the query gives more than " + maxRows + " rows");
            }
            Map<String, String> cells = new LinkedHashMap<>();
            for (int column = 0; column < columns.size(); column++) {
                cells.put(columns.get(column), Objects.requireNonNullElse(answer.getString(column + 1), ""));
            }
            rows.add(cells);
        }
        return new Snapshot(columns, rows);
    }

    Connection connect() throws SQLException {
        return pool.getConnection();
    }

    private HikariConfig poolSettings() {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(endpoint.url());
        config.setUsername(endpoint.user());
        config.setPassword(endpoint.password());
        config.setReadOnly(true);
        config.setMaximumPoolSize(concurrency);
        config.setMinimumIdle(0);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(Math.max(SHORTEST_POOL_WAIT_MILLIS, timeout.toMillis()));
        config.setThreadFactory(Daemons.named("view-jdbc-pool"));
        if (isPostgresql()) {
            // DriverManager does not find a driver inside a job's jar.
            config.setDriverClassName("org.postgresql.Driver");
            config.addDataSourceProperty("readOnlyMode", "always");
            config.addDataSourceProperty("socketTimeout", String.valueOf(2 * timeoutSeconds()));
            // The driver logs an address that it cannot parse, so the parameters, with any password, go separately.
            String[] parts = endpoint.url().split("\\?", 2);
            config.setJdbcUrl(parts[0]);
            for (String parameter : parts.length == 2 ? parts[1].split("&", -1) : new String[0]) {
                String[] pair = parameter.split("=", 2);
                config.addDataSourceProperty(
                        pair[0], pair.length == 2 ? URLDecoder.decode(pair[1], StandardCharsets.UTF_8) : "");
            }
        }
        return config;
    }

    /** Sorts an error by its SQLSTATE. Only a fault in the query is quoted; other messages may hold credentials. */
    static Reply.Failed failure(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "08000");
        String code = " (SQLSTATE " + state + ")";
        if (state.startsWith("28")) {
            return new Reply.Failed(Fault.REFUSED, "the database refused the credentials" + code);
        } else if (state.startsWith("42") || state.startsWith("25")) {
            String message =
                    String.valueOf(error.getMessage()).lines().findFirst().orElse("");
            return new Reply.Failed(Fault.REFUSED, "the database refused the query: " + message + code);
        } else if (state.startsWith("22")) {
            return new Reply.Failed(Fault.KEY, "the key does not fit the query's types" + code);
        } else if (state.equals("57014") || state.equals("HYT00")) {
            return new Reply.Failed(Fault.PASSING, "the query timed out" + code);
        }
        return new Reply.Failed(
                Fault.PASSING, (state.startsWith("08") ? "the database cannot be reached" : "the query failed") + code);
    }

    boolean isPostgresql() {
        return endpoint.url().startsWith(POSTGRESQL);
    }

    int timeoutSeconds() {
        return (int) Math.max(1, timeout.plusMillis(999).toSeconds());
    }

    @Override
    public void close() {
        pool.close();
    }
}
