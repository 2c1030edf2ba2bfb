package io.polyband.view.jdbc;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Daemons;
import io.polyband.view.lookup.Question;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Service;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks keys up in a database, each in a read-only transaction. The key is bound to each {@code ?} of the query. */
public final class JdbcService implements Service {
    private static final int PRELOAD_ROWS = 1_000;
    private static final Pattern COMPARED_WITH_KEY = Pattern.compile("(?<![\\w:])(\\w+)\"?\\s*=\\s*\\?");

    private final JdbcEndpoint endpoint;
    private final RowLayout layout;
    private final int concurrency;
    private final Database database;
    private final ColumnValues cells;
    private final ExecutorService threads;
    private volatile int parameters = -1;

    /**
     * Starts the pool without waiting for the database, which may be down for now.
     *
     * @throws IllegalArgumentException if no driver takes the address
     */
    public JdbcService(JdbcEndpoint endpoint, RowLayout layout, Duration timeout, int concurrency) {
        this.endpoint = endpoint;
        this.layout = layout;
        this.concurrency = concurrency;
        database = new Database(endpoint, timeout, concurrency);
        cells = new ColumnValues(layout.asJson(), database.isPostgresql());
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
    public Request request(List<Question> questions) {
        String key = questions.get(0).key();
        return () -> CompletableFuture.supplyAsync(() -> new Replies(Map.of(key, lookUp(key)), Pause.NONE), threads);
    }

    @Override
    public Optional<Request> preload(Loader loader) {
        return Optional.ofNullable(layout.preload())
                .map(preload -> () -> CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                return new Loaded(
                                        database.read(connection -> load(preload, loader, connection))
                                                .orElse(null),
                                        Pause.NONE);
                            } catch (SQLException e) {
                                return new Loaded(Database.failure(e), Pause.NONE);
                            }
                        },
                        threads));
    }

    private Reply lookUp(String key) {
        try {
            return database.read(connection -> query(key, connection));
        } catch (SQLException e) {
            return Database.failure(e);
        }
    }

    private Reply query(String key, Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(endpoint.query())) {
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
                Map<String, Integer> columns = labels(rows.getMetaData());
                Reply reply = read(rows, columns, fields(columns), connection);
                return rows.next()
                        ? new Reply.Failed(Reply.Fault.KEY, "the query gave more than one row for a key")
                        : reply;
            }
        }
    }

    /** Fails if no row at all can be read. */
    private Optional<Reply.Failed> load(RowLayout.Preload preload, Loader loader, Connection connection)
            throws SQLException {
        Map<String, String> fields = layout.fields();
        if (fields.isEmpty()) {
            try (PreparedStatement lookup = connection.prepareStatement(endpoint.query())) {
                fields = fields(labels(lookup.getMetaData()));
            }
        }
        try (java.sql.Statement statement = database.statement(connection);
                ResultSet rows = statement.executeQuery(preload.query())) {
            Map<String, Integer> columns = labels(rows.getMetaData());
            Integer keyColumn = preload.key() == null ? keyAmong(columns, fields) : columns.get(preload.key());
            if (keyColumn == null) {
                return Optional.of(new Reply.Failed(
                        Reply.Fault.KEY, "name the key's column with 'key', as one of " + columns.keySet()));
            }
            Set<String> seen = new HashSet<>();
            Map<String, Reply.Found> found = new LinkedHashMap<>();
            Reply.Failed failure = null;
            boolean any = false;
            while (rows.next()) {
                String key = rows.getString(keyColumn);
                Reply reply = read(rows, columns, fields, connection);
                if (key != null && !seen.add(key)) {
                    return Optional.of(new Reply.Failed(Reply.Fault.KEY, "the query gave more than one row for a key"));
                } else if (key != null && reply instanceof Reply.Found row) {
                    found.put(
                            rows.getMetaData().getColumnType(keyColumn) == Types.CHAR ? key.stripTrailing() : key, row);
                    any = true;
                } else if (reply instanceof Reply.Failed failed) {
                    failure = failed;
                }
                if (found.size() == PRELOAD_ROWS) {
                    if (!loader.take(found)) {
                        return Optional.empty();
                    }
                    found = new LinkedHashMap<>();
                }
            }
            loader.take(found);
            return any ? Optional.empty() : Optional.ofNullable(failure);
        }
    }

    /** The column that the look-up compares with its key, or else the only one that is no field. */
    private @Nullable Integer keyAmong(Map<String, Integer> columns, Map<String, String> fields) {
        List<String> compared = COMPARED_WITH_KEY
                .matcher(endpoint.query())
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        if (compared.size() == 1 && columns.containsKey(compared.get(0))) {
            return columns.get(compared.get(0));
        }
        Map<String, Integer> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        others.putAll(columns);
        fields.values().forEach(others::remove);
        Optional.ofNullable(layout.changedAt()).ifPresent(others::remove);
        return others.size() == 1 ? others.values().iterator().next() : null;
    }

    private static Map<String, Integer> labels(ResultSetMetaData columns) throws SQLException {
        Map<String, Integer> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            byLabel.put(columns.getColumnLabel(i), i);
        }
        return byLabel;
    }

    private Map<String, String> fields(Map<String, Integer> columns) {
        if (!layout.fields().isEmpty()) {
            return layout.fields();
        }
        Map<String, String> all = new LinkedHashMap<>();
        columns.keySet().forEach(label -> all.put(label, label));
        return all;
    }

    private Reply read(ResultSet row, Map<String, Integer> columns, Map<String, String> wanted, Connection connection)
            throws SQLException {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (Map.Entry<String, String> field : wanted.entrySet()) {
            Integer column = columns.getOrDefault(field.getValue(), columns.get(field.getKey()));
            if (column == null) {
                return lacking(field.getValue(), columns);
            }
            Value value = cells.valueOf(row, column, connection);
            if (value.isTooLong()) {
                return new Reply.Failed(Reply.Fault.KEY, "the column '" + field.getValue() + "' has over-long text");
            }
            fields.put(field.getKey(), value);
        }
        Integer changedAt = layout.changedAt() == null ? null : columns.get(layout.changedAt());
        return new Reply.Found(
                fields,
                Reply.Version.of(changedAt == null ? OptionalLong.empty() : cells.timeOf(row, changedAt, connection)));
    }

    private static Reply.Failed lacking(String column, Map<String, Integer> columns) {
        return new Reply.Failed(Reply.Fault.KEY, "the query has no column '" + column + "', only " + columns.keySet());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        database.close();
    }
}
