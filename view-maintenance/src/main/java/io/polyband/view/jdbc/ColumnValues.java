package io.polyband.view.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.polyband.time.EpochUnit;
import io.polyband.view.field.ChangeTimes;
import io.polyband.view.field.JsonValues;
import io.polyband.view.field.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Turns a database's values into fields. Thread-safe. */
final class ColumnValues {
    private final boolean asJson;
    private final boolean postgresql;
    private volatile int moneyScale = -1;

    ColumnValues(boolean asJson, boolean postgresql) {
        this.asJson = asJson;
        this.postgresql = postgresql;
    }

    Value valueOf(ResultSet row, int column, Connection connection) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        if (postgresql && columns.isCurrency(column)) {
            return money(row.getString(column), connection);
        }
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
        String text = row.getString(column);
        if (columns.getColumnType(column) == Types.CHAR || columns.getColumnType(column) == Types.NCHAR) {
            return new Value.Text(text.stripTrailing());
        } else if (!asJson) {
            return new Value.Text(text);
        } else if (value instanceof Array array) {
            return list(array, connection);
        } else if (value instanceof Timestamp && !text.endsWith("infinity")) {
            return new Value.Text(
                    isZoned(columns, column)
                            ? row.getObject(column, OffsetDateTime.class)
                                    .toInstant()
                                    .toString()
                            : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(row.getObject(column, LocalDateTime.class)));
        }
        Optional<JsonNode> json = columns.getColumnTypeName(column).matches("(?i)jsonb?")
                ? JsonValues.parse(text.getBytes(UTF_8))
                : Optional.empty();
        return json.map(JsonValues::valueOf).orElse(new Value.Text(text));
    }

    /** A time in epoch milliseconds. A timestamp without a zone is in UTC. */
    OptionalLong timeOf(ResultSet row, int column, Connection connection) throws SQLException {
        if (row.getObject(column) instanceof Timestamp) {
            long millis = row.getTimestamp(column, Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC)))
                    .getTime();
            return Math.abs(millis) <= EpochUnit.MAX_MILLIS ? OptionalLong.of(millis) : OptionalLong.empty();
        }
        return ChangeTimes.of(valueOf(row, column, connection));
    }

    private static boolean isZoned(ResultSetMetaData columns, int column) throws SQLException {
        return columns.getColumnType(column) == Types.TIMESTAMP_WITH_TIMEZONE
                || columns.getColumnTypeName(column).equals("timestamptz");
    }

    private Value list(Array array, Connection connection) throws SQLException {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        try (ResultSet elements = array.getResultSet()) {
            while (elements.next()) {
                list.add(JsonValues.nodeOf(valueOf(elements, 2, connection)));
            }
        }
        return new Value.Json(list.toString());
    }

    /** PostgreSQL writes money as its locale does, and the driver cannot read that beyond 999.99. */
    private Value money(@Nullable String text, Connection connection) throws SQLException {
        if (text == null) {
            return new Value.Null();
        }
        if (moneyScale < 0) {
            try (PreparedStatement query = connection.prepareStatement("select scale(0::money::numeric)");
                    ResultSet answer = query.executeQuery()) {
                answer.next();
                moneyScale = answer.getInt(1);
            }
        }
        BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("\\D", "")), moneyScale);
        return new Value.Numeric(text.contains("-") || text.contains("(") ? amount.negate() : amount);
    }
}
