package io.polyband.cli.replay;

import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.config.Vocabulary;
import io.polyband.input.BadInputException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --table} flag, as a picocli mixin. */
public final class TableOption {
    @Option(names = "--table", paramLabel = "ID=FILE", description = "Takes a table's rows from this file. Repeatable.")
    Map<String, Path> files = new LinkedHashMap<>();

    /** The configuration with every table that a query reads in a file, and without the others. */
    public Config apply(Config config) {
        Vocabulary known = config.vocabulary();
        try {
            files.keySet().forEach(known::table);
        } catch (BadInputException e) {
            throw e.at("--table");
        }
        return config.withTables(config.tables().stream()
                .filter(table -> config.queries().stream()
                        .anyMatch(query ->
                                query.from() != null && query.from().source().equals(table.id())))
                .map(this::inFile)
                .toList());
    }

    /** The files from which a configuration's tables are read. */
    public static List<Path> filesOf(Config config) {
        return config.tables().stream()
                .map(table -> Path.of(table.source().toString()))
                .toList();
    }

    private TableSettings inFile(TableSettings table) {
        Path file = files.get(table.id());
        if (file == null && table.topic() != null) {
            throw new BadInputException(
                    "the table %1$s is not in a file; give its rows with --table %1$s=FILE".formatted(table.id()));
        }
        return file == null ? table : table.from(new TableSettings.InFile(file.toString(), null));
    }
}
