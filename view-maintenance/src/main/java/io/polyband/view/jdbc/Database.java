package io.polyband.view.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.polyband.input.BadInputException;
import io.polyband.view.lookup.Daemons;
import io.polyband.view.lookup.Reply;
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
import java.util.regex.Pattern;

/**
 * A pool of connections to one database, for read-only transactions. It leaves nothing set in a session, since a pooler may
 * hand that to another program. No message of it holds the address or the credentials.
 */
public final class Database implements AutoCloseable {
    private static final String POSTGRESQL = "jdbc:postgresql:";
    private static final long SHORTEST_POOL_WAIT_MILLIS = 250;

    private static final int FETCH_SIZE = 10_000;

    /** How PostgreSQL's context of an error names a parameter that it could not read. */
    private static final Pattern NAMES_PARAMETER = Pattern.compile("(?s)\\n.*\\$\\d");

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
        try {
            return read(connection -> {
                try (java.sql.Statement statement = statement(connection);
                        ResultSet answer = statement.executeQuery(endpoint.query())) {
                    return snapshot(answer, maxRows);
                }
            });
        } catch (SQLException mayHoldCredentials) {
            throw new BadInputException(failure(mayHoldCredentials).reason());
        }
    }

    private static Snapshot snapshot(ResultSet answer, int maxRows) throws SQLException {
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

    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Does some work in a read-only transaction. */
    <T> T read(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection();
                Rollback unused = isPostgresql() ? connection::rollback : () -> {}) {
            return work.on(connection);
        }
    }

    private interface Rollback extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** For a query of many rows, which are fetched in parts. */
    java.sql.Statement statement(Connection connection) throws SQLException {
        java.sql.Statement statement = connection.createStatement();
        statement.setQueryTimeout(timeoutSeconds());
        statement.setFetchSize(FETCH_SIZE);
        return statement;
    }

    private HikariConfig poolSettings() {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(endpoint.url());
        config.setUsername(endpoint.user());
        config.setPassword(endpoint.password());
        config.setReadOnly(true);
        // Another driver may have no transactions.
        config.setAutoCommit(!isPostgresql());
        config.setMaximumPoolSize(concurrency);
        config.setMinimumIdle(0);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(Math.max(SHORTEST_POOL_WAIT_MILLIS, timeout.toMillis()));
        config.setThreadFactory(Daemons.named("view-jdbc-pool"));
        if (isPostgresql()) {
            // DriverManager does not find a driver inside a job's jar.
            config.setDriverClassName("org.postgresql.Driver");
            // A named statement would stay in the session. It would also come in binary, in which values read
            // otherwise.
            config.addDataSourceProperty("prepareThreshold", "0");
            config.addDataSourceProperty("binaryTransfer", "false");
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
        String whole = String.valueOf(error.getMessage());
        String message = whole.lines().findFirst().orElse("");
        if (state.startsWith("28")) {
            return new Reply.Failed(Reply.Fault.REFUSED, "the database refused the credentials" + code);
        } else if (state.startsWith("42") || state.startsWith("25")) {

            return new Reply.Failed(Reply.Fault.REFUSED, "the database refused the query: " + message + code);
        } else if (state.startsWith("22") && NAMES_PARAMETER.matcher(whole).find()) {
            return new Reply.Failed(Reply.Fault.KEY, "the key does not fit the query's types" + code);
        } else if (state.startsWith("22") || state.startsWith("21") || state.startsWith("P0")) {
            return new Reply.Failed(Reply.Fault.KEY, "the query failed: " + message + code);
        } else if (state.equals("57014") || state.equals("HYT00")) {
            return new Reply.Failed(Reply.Fault.PASSING, "the query timed out" + code);
        }
        return new Reply.Failed(
                Reply.Fault.PASSING,
                (state.startsWith("08") ? "the database cannot be reached" : "the query failed") + code);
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
