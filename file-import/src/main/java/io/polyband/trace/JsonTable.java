package io.polyband.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON Lines, or one array of objects. Each object is a row and each field a column; nested names are joined with
 * dots. A null is the cell "null", and an absent field an empty cell.
 */
final class JsonTable implements Table {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS)
            .build();

    private final JsonParser parser;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> columns = new HashMap<>();
    private final List<Row> sample = new ArrayList<>();
    private final TimeColumns time;
    private final boolean stampsRows;
    private int given;

    JsonTable(Reader text, boolean live, TraceOptions options) throws IOException {
        this.parser = JSON.createParser(text);
        Row first = read();
        if (first == null) {
            throw new LineException(1, "there is no JSON object");
        }
        sample.add(first);
        while (!live && sample.size() < SAMPLE_ROWS) {
            Row row = read();
            if (row == null) {
                break;
            }
            sample.add(row);
        }
        List<Integer> named = TimeColumns.named(names, options);
        TimeColumns found = TimeColumns.find(names, first, options)
                .orElse(named.isEmpty() ? null : new TimeColumns(named.get(0), -1));
        this.stampsRows = found == null && live;
        if (found == null && !live) {
            throw new LineException(first.line(), "found no field with the time; name it with --time-column");
        }
        this.time = found == null ? new TimeColumns(columnOf("ts"), -1) : found;
        sample.replaceAll(this::stamped);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public List<Row> sample() {
        return sample;
    }

    @Override
    public TimeColumns time() {
        return time;
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (given < sample.size()) {
            return sample.get(given++);
        }
        Row row = read();
        return row == null ? null : stamped(row);
    }

    /** Live records without a time happen now, as on the ticks topic. */
    private Row stamped(Row row) {
        if (stampsRows && row.cell(time.date()).isEmpty()) {
            put(row.cells(), time.date(), Long.toString(System.currentTimeMillis()));
        }
        return row;
    }

    private @Nullable Row read() throws IOException {
        long line = 0;
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            line = parser.currentLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw new LineException(line, "expected a JSON object");
            }
            List<String> cells = new ArrayList<>(names.size());
            readFields("", cells, line);
            return new Row(line, cells);
        } catch (JsonProcessingException e) {
            String reason = e.getOriginalMessage().lines().findFirst().orElse("");
            throw new LineException(
                    line > 0 ? line : parser.currentLocation().getLineNr(),
                    "not valid JSON: " + reason.replaceFirst(" \\((start marker|for \\w+ starting).*", ""));
        }
    }

    private void readFields(String prefix, List<String> cells, long line) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = prefix.isEmpty() ? parser.currentName() : prefix + parser.currentName();
            JsonToken value = parser.nextToken();
            if (value == JsonToken.START_OBJECT) {
                readFields(name + ".", cells, line);
            } else if (!put(cells, columnOf(name), value == JsonToken.START_ARRAY ? "[...]" : parser.getText())) {
                throw new LineException(line, "the field " + Words.quote(name) + " is given twice");
            }
            parser.skipChildren();
        }
    }

    private int columnOf(String name) {
        return columns.computeIfAbsent(name, added -> {
            names.add(added);
            return names.size() - 1;
        });
    }

    /** Returns whether the cell was empty before. */
    private static boolean put(List<String> cells, int column, String cell) {
        while (cells.size() <= column) {
            cells.add("");
        }
        return cells.set(column, cell).isEmpty();
    }

    @Override
    public @Nullable Character delimiter() {
        return null;
    }

    @Override
    public String describe() {
        return stampsRows ? "JSON, stamped as it comes" : "JSON";
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
