package io.polyband.view.lookup;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply.Fault;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Looks keys up in a database, through a pool of read-only connections. The key is always a bound parameter. */
public final class JdbcService implements Service {
    private final JdbcEndpoint endpoint;
    private final int concurrency;
    private final Database database;
    private final ExecutorService threads;
    private volatile int parameters = -1;

    /**
     * Starts the pool without waiting for the database, which may be down for now.
     *
     * @throws IllegalArgumentException if no driver takes the address
     */
    public JdbcService(JdbcEndpoint endpoint, Duration timeout, int concurrency) {
        this.endpoint = endpoint;
        this.concurrency = concurrency;
        database = new Database(endpoint, timeout, concurrency);
        threads = Executors.newFixedThreadPool(concurrency, Daemons.named("view-jdbc"));
    }

    @Override
    public int keysPerRequest() {
        return 1;
    }

    @Override
    public int concurrency() {
        return concurrency;
    }

    @Override
    public @Nullable String objection(String key) {
        return key.indexOf('\0') < 0 ? null : "a key with a NUL character cannot be sent to a database";
    }

    @Override
    public Request request(List<String> keys) {
        return () -> CompletableFuture.supplyAsync(() -> Replies.all(keys, query(keys.get(0)), 0), threads);
    }

    private Reply query(String key) {
        try (Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(endpoint.query())) {
            statement.setQueryTimeout(database.timeoutSeconds());
            statement.setMaxRows(2);
            if (parameters < 0) {
                parameters = statement.getParameterMetaData().getParameterCount();
            }
            for (int i = 1; i <= parameters; i++) {
                // Left untyped, the key is read by PostgreSQL as whatever the column is: text, a number, a UUID.
                statement.setObject(i, key, database.isPostgresql() ? Types.OTHER : Types.VARCHAR);
            }
            try (ResultSet rows = statement.executeQuery()) {
                if (!rows.next()) {
                    return new Reply.NotFound();
                }
                Reply reply = read(rows);
                return rows.next() ? new Reply.Failed(Fault.KEY, "the query gave more than one row for a key") : reply;
            }
        } catch (SQLException e) {
            return Database.failure(e);
        }
    }

    private Reply read(ResultSet row) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        Map<String, Value> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            Value value = valueOf(row, i);
            if (value instanceof Value.Text text && text.text().length() > Value.MAX_TEXT) {
                return new Reply.Failed(Fault.KEY, "the column '" + columns.getColumnLabel(i) + "' has over-long text");
            }
            byLabel.put(columns.getColumnLabel(i), value);
        }
        Map<String, Value> fields = new LinkedHashMap<>(endpoint.fields().isEmpty() ? byLabel : Map.of());
        for (Map.Entry<String, String> field : endpoint.fields().entrySet()) {
            Value value = byLabel.getOrDefault(field.getValue(), byLabel.get(field.getKey()));
            if (value == null) {
                return new Reply.Failed(
                        Fault.KEY, "the query has no column '" + field.getValue() + "', only " + byLabel.keySet());
            }
            fields.put(field.getKey(), value);
        }
        return new Reply.Found(fields);
    }

    private static Value valueOf(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value == null) {
            return new Value.Null();
        } else if (value instanceof Boolean flag) {
            return new Value.Flag(flag);
        } else if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue())
                    ? new Value.Numeric(new BigDecimal(number.toString()))
                    : new Value.Null();
        }
        return new Value.Text(row.getString(column));
    }

    @Override
    public void close() {
        threads.shutdownNow();
        database.close();
    }
}
