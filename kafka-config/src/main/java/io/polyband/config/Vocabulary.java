package io.polyband.config;

import io.polyband.definition.Definitions;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.List;
import java.util.stream.Collectors;

/** The definitions and tables that a query may refer to. */
public record Vocabulary(Definitions definitions, List<TableSettings> tables) {
    public static final Vocabulary NONE = new Vocabulary(Definitions.NONE, List.of());

    /** The table with an id, or a {@link BadInputException} that lists those there are. */
    public TableSettings table(String id) {
        return tables.stream()
                .filter(table -> table.id().equals(id))
                .findAny()
                .orElseThrow(() -> new BadInputException("there is no table '" + Excerpt.of(id) + "'; "
                        + (tables.isEmpty()
                                ? "the configuration has no 'tables'"
                                : "the tables are "
                                        + Excerpt.of(
                                                tables.stream()
                                                        .map(TableSettings::id)
                                                        .collect(Collectors.joining(", ")),
                                                500))));
    }
}
