package io.polyband.trace;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits text into rows at one delimiter, leaving out empty rows. */
final class DelimitedRows {
    private static final int LONGEST_CELL = 1 << 20;

    private final Iterator<CsvRecord> records;
    private final char delimiter;
    private long line;

    DelimitedRows(Reader text, char delimiter) {
        this.delimiter = delimiter;
        this.records = CsvReader.builder()
                .fieldSeparator(delimiter)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(LONGEST_CELL)
                .ofCsvRecord(text)
                .iterator();
    }

    @Nullable
    Row next() throws IOException {
        try {
            while (records.hasNext()) {
                CsvRecord record = records.next();
                line = record.getStartingLineNumber();
                List<String> cells = new ArrayList<>(record.getFieldCount());
                boolean filled = false;
                for (int i = 0; i < record.getFieldCount(); i++) {
                    String cell = clean(record.getField(i));
                    filled |= !cell.isEmpty();
                    // Columns that are aligned with spaces have any number of them in between.
                    if (delimiter != ' ' || !cell.isEmpty()) {
                        cells.add(cell);
                    }
                }
                if (filled) {
                    return new Row(line, cells);
                }
            }
            return null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            throw new LineException(line + 1, "a cell or row is too long; is a quote not closed?");
        }
    }

    /** Also drops quotes that stood after a space, and the byte-order mark of a file that was appended. */
    private static String clean(String field) {
        int start = 0;
        int end = field.length();
        while (start < end && isPadding(field.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(field.charAt(end - 1))) {
            end--;
        }
        boolean quoted = start > 0 && end - start > 1 && field.charAt(start) == '"' && field.charAt(end - 1) == '"';
        return quoted ? field.substring(start + 1, end - 1) : field.substring(start, end);
    }

    private static boolean isPadding(char c) {
        return c <= ' ' ? c != '\u001b' : c == '\u00a0' || c == '\ufeff' || c == '\u200b';
    }
}
