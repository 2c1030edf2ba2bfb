package io.polyband.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.input.BadInputException;
import io.polyband.table.TableRow;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,n,ts\n007,1234.5,\nZürich,-2,1700000000000\n",
                "\uFEFFID , N , TS\r\n007 ,\"1,234.50\",\r\n\r\nZürich,(2),2023-11-14T22:13:20Z",
                "sep=;\nPositions as of Tuesday\nid;n;ts\n007;1.234,5;\nid;n;ts\nZürich;-2;2023-11-14 23:13:20+01:00\n;;\n",
                "ts\tid\tnote\tn\n1700000000\tZürich\ta, b\t-2\n\t007\t\t$1,234.5\n"
            })
    void readsAlikeHoweverItWasSaved(String text) throws IOException {
        for (Charset charset :
                List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16, Charset.forName("windows-1252"))) {
            String saved = charset.equals(StandardCharsets.UTF_8) ? text : text.replace("\uFEFF", "");

            assertThat(read(saved.getBytes(charset)).lines())
                    .map(line -> tuple(
                            line.row().key(),
                            Double.parseDouble(line.row().cells().get("n")),
                            line.row().ts()))
                    .containsExactly(
                            tuple(List.of("007"), 1234.5, TableRow.FROM_START),
                            tuple(List.of("Zürich"), -2.0, 1_700_000_000_000L));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            name,n/a,1         | found no header with the key's column
            id,n,n/a,1,2       | :1: two columns are named
            id,n/,1            | :2: the row lacks a part of its key
            id,n/a,1,000       | :2: the row has more cells than the header
            id,n,ts/a,1,soon   | :2: 'ts' is 'soon'
            id,n,ts/a,1,1.7E+12 | :2: 'ts' is '1.7E+12'
            id;n/a;1.234       | may have a decimal mark or a thousands separator; write it with a point
            id,n/a,"1/b,2      | :2: a cell runs over several lines
            """)
    void whatIsInDoubtIsRefusedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n').getBytes(StandardCharsets.UTF_8)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("table.csv", message);
    }

    private TableFile.Contents read(byte[] bytes) throws IOException {
        return new TableFile("t", List.of("id"), Set.of("id", "n"), Set.of("n"))
                .read(Files.write(folder.resolve("table.csv"), bytes));
    }
}
