package io.polyband.trace;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data rows of a file, with cells stripped of spaces, whether the file is delimited text or JSON. */
sealed interface Table extends Closeable permits DelimitedTable, JsonTable {

    /** Enough rows to tell what each column holds. */
    int SAMPLE_ROWS = 200;

    /** Opens the input as the kind of table that its first characters show. */
    static Table open(TextFile input, TraceOptions options, List<String> notes) throws IOException {
        TextFile.Text text = input.open(options.encoding);
        notes.addAll(text.notes());
        try {
            return startsLikeJson(text.reader())
                    ? new JsonTable(text.reader(), input.isLive(), options)
                    : new DelimitedTable(text.reader(), input.isLive(), options);
        } catch (IOException | RuntimeException e) {
            text.reader().close();
            throw e;
        }
    }

    private static boolean startsLikeJson(BufferedReader reader) throws IOException {
        int limit = 4096;
        reader.mark(limit);
        int c = ' ';
        boolean inComment = false;
        for (int i = 0; i < limit && c >= 0 && (inComment || Character.isWhitespace(c) || c == '['); i++) {
            c = reader.read();
            inComment = c == '#' || c == '/' || (inComment && c != '\n');
        }
        reader.reset();
        return c == '{' && !inComment;
    }

    /** The name of each column, empty where it has none. In JSON, later rows can add to them. */
    List<String> names();

    /** The first rows, which {@link #next} gives too. Empty if there is no data. */
    List<Row> sample();

    /** Where the time is. Only a table with data has one. */
    TimeColumns time();

    /** The next row that is not empty, or null at the end. */
    @Nullable
    Row next() throws IOException;

    /** What stands between the cells; null in JSON. */
    @Nullable
    Character delimiter();

    /** The format in words. */
    String describe();
}
