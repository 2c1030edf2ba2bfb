package io.polyband.cli.client;

import picocli.CommandLine.Command;

/** {@code polyband table}. */
@Command(
        name = "table",
        description = "Changes a table on a topic.",
        subcommands = TableLoadCommand.class,
        footer = {"", "Example:", "  polyband table load book.yaml positions positions.csv"})
public final class TableCommand {}
