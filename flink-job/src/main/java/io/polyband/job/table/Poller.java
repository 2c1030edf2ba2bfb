package io.polyband.job.table;

import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.input.BadInputException;
import io.polyband.table.TableRow;
import io.polyband.table.TableRows;
import io.polyband.topic.BrokerException;
import io.polyband.view.jdbc.Database;
import io.polyband.view.jdbc.JdbcEndpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a table's topic equal to a query's answer. Going through a topic gives each change one time, which a restore and
 * an audit find again. While the database does not answer, the topic says so, and the table's families are stale.
 */
final class Poller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final int MAX_ROWS = 5_000_000;

    private final Config config;
    private final TableSettings table;
    private final TableSettings.Polled source;
    private final Database database;
    private final Thread thread;
    private @Nullable TableWriter writer;
    private @Nullable String trouble;

    Poller(Config config, TableSettings table, TableSettings.Polled source) {
        this.config = config;
        this.table = table;
        this.source = source;
        try {
            database = new Database(
                    new JdbcEndpoint(source.url(), source.user(), source.password(), source.query()),
                    source.timeout(),
                    1);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("the table " + table.id() + ": " + e.getMessage(), e);
        }
        thread = new Thread(this::run, "polyband-table-" + table.id());
        thread.setDaemon(true);
    }

    /** Polls before a job starts, and returns the table with its columns. Only rows from before excuse a failure. */
    TableSettings pollFirst() {
        Database.Snapshot answer;
        try {
            answer = database.readAll(MAX_ROWS);
        } catch (BadInputException e) {
            if (!writer().hasHadRows()) {
                throw e.at("the table " + table.id());
            }
            doubt(e);
            return table;
        }
        TableSettings checked = table.withColumns(answer.columns());
        writer().load(rowsOf(answer));
        return checked;
    }

    void start() {
        thread.start();
    }

    @Override
    public void close() {
        if (thread.isAlive()) {
            thread.interrupt();
        } else {
            closeWriter();
        }
        database.close();
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                long start = System.nanoTime();
                poll();
                TimeUnit.NANOSECONDS.sleep(start + source.every().toNanos() - System.nanoTime());
            }
        } catch (InterruptedException | InterruptException e) {
            LOG.debug("Polling has stopped", e);
        } finally {
            closeWriter();
        }
    }

    private void poll() {
        try {
            try {
                writer().load(rowsOf(database.readAll(MAX_ROWS)));
                trouble = null;
            } catch (BadInputException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    doubt(e);
                }
            }
        } catch (BrokerException | KafkaException e) {
            warn(String.valueOf(e.getMessage()));
            closeWriter();
        }
    }

    private void doubt(BadInputException cause) {
        warn(cause.getMessage());
        writer().doubt("the table " + table.id() + " may be out of date: " + cause.getMessage());
    }

    private void warn(String reason) {
        if (!reason.equals(trouble)) {
            LOG.warn("The table {} cannot be polled: {}", table.id(), reason);
        }
        trouble = reason;
    }

    /** Which of two rows with one key counts would be left to chance, so that is no answer at all. */
    private List<TableRow> rowsOf(Database.Snapshot answer) {
        Map<List<String>, TableRow> rows = new LinkedHashMap<>();
        for (Map<String, String> cells : answer.rows()) {
            cells.remove(TableRows.TS);
            List<String> key = TableRows.keyOf(cells, table.key());
            if (key == null
                    || rows.put(key, TableRows.of(table.id(), key, cells, TableRow.FROM_START, TableRow.Origin.FILE))
                            != null) {
                throw new BadInputException(
                        "the query gives " + (key == null ? "a row without" : "two rows with the same") + " key ("
                                + String.join(", ", table.key()) + ")");
            }
        }
        return List.copyOf(rows.values());
    }

    private TableWriter writer() {
        writer = writer == null ? new TableWriter(config, table) : writer;
        return writer;
    }

    private void closeWriter() {
        boolean interrupted = Thread.interrupted();
        if (writer != null) {
            writer.close();
            writer = null;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
