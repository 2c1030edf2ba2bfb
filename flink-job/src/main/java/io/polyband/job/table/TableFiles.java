package io.polyband.job.table;

import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.config.TableSettings.InFile;
import io.polyband.config.TableSettings.Use;
import io.polyband.source.RowDecoder;
import io.polyband.table.TableRow;
import io.polyband.trace.TableFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the files of a configuration's tables, where the job is put together. */
public final class TableFiles {
    private static final int MOST_WARNINGS = 5;

    private TableFiles() {}

    /** The configuration with the rows of its files. It throws a {@link BadInputException} if a column is unknown. */
    public static Config load(Config config, Consumer<String> warnings) {
        return config.withTables(config.tables().stream()
                .map(table -> table.source() instanceof InFile file && file.records() == null
                        ? load(config, table, Path.of(file.path()), warnings)
                        : table)
                .toList());
    }

    /** A table as if it came from this file. Rows that cannot be used are kept, and warned of. */
    public static TableSettings load(Config config, TableSettings table, Path file, Consumer<String> warnings) {
        Set<String> used = table.uses().stream().map(Use::column).collect(Collectors.toSet());
        Set<String> numbers =
                table.uses().stream().filter(Use::asNumber).map(Use::column).collect(Collectors.toSet());
        TableFile.Contents contents = new TableFile(table.id(), table.key(), used, numbers).read(file);
        TableSettings checked = table.withColumns(contents.columns());
        RowDecoder decoder = new RowDecoder(table, config.queries());
        List<String> problems = contents.lines().stream()
                .flatMap(line -> Stream.ofNullable(decoder.problemOf(line.row()))
                        .map(problem -> file + ":" + line.number() + ": " + problem))
                .toList();
        problems.stream().limit(MOST_WARNINGS).forEach(warnings);
        if (problems.size() > MOST_WARNINGS) {
            warnings.accept("and " + (problems.size() - MOST_WARNINGS) + " more rows of " + file);
        }
        return checked.from(new InFile(
                file.toString(),
                contents.lines().stream().map(TableFile.Line::row).toList()));
    }

    /** The records of all tables whose files have been read. */
    public static List<TableRow> recordsOf(List<TableSettings> tables) {
        return tables.stream()
                .flatMap(table -> table.source() instanceof InFile file && file.records() != null
                        ? file.records().stream()
                        : Stream.empty())
                .toList();
    }
}
