package io.polyband.cli.items;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.shell.TextTable;
import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.provision.Topics;
import io.polyband.schema.SchemaPending;
import io.polyband.source.RowDecoder;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband items}. */
@Command(
        name = "items",
        description =
                "Lists each item's last value and time, its late and refused ticks, and the queries that read it.",
        footer = {"", "Example:", "  polyband items examples/portfolio.yaml"})
public final class ItemsCommand implements Runnable {
    private static final int READERS_SHOWN = 3;

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(names = "--json", description = "Prints a line of JSON for each item.")
    boolean json;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        ItemDirectory items = read(broker.connect(ConfigArguments.withTablesIfPresent(arguments.read(), err)));
        Stream<ObjectNode> described = items.all().stream().map(items::describe);
        if (json) {
            described.forEach(out::println);
        } else {
            TextTable table = new TextTable("<item", "value", "<time", "late", "refused", "<readers", "<note");
            described.forEach(item -> addRow(item, table));
            table.print(out);
        }
        if (!items.hasList()) {
            err.println("warning: the job has listed no items yet, so these are only the ones that queries name.");
        }
    }

    private static ItemDirectory read(Config config) {
        if (!Topics.exists(config.kafka(), config.name(), Topic.ITEM_STATES)) {
            throw new RunFailure("there is no topic " + Topic.ITEM_STATES.of(config.name())
                    + ". Has the job run under this name, and may it create that topic?");
        }
        Readership readership = new Readership(config, (id, query) -> {});
        Follower.readAll(
                config.kafka(),
                Topic.QUERIES.of(config.name()),
                record ->
                        Optional.ofNullable(keyOf(record)).ifPresent(id -> readership.acceptQuery(id, record.value())));
        for (TableSettings table : config.tables()) {
            String topic = table.topic();
            if (topic != null) {
                RowDecoder decoder = new RowDecoder(table, List.of());
                Follower.readAll(
                        config.kafka(),
                        topic,
                        record -> SchemaPending.awaiting(() -> decoder.decode(record))
                                .rows()
                                .forEach(readership::accept));
            }
        }
        readership.advance(System.currentTimeMillis());
        ItemDirectory items = new ItemDirectory(readership);
        Follower.readAll(
                config.kafka(),
                Topic.ITEM_STATES.of(config.name()),
                record -> items.accept(keyOf(record), record.value()));
        return items;
    }

    private static @Nullable String keyOf(ConsumerRecord<byte[], byte[]> record) {
        return record.key() == null ? null : new String(record.key(), UTF_8);
    }

    private static void addRow(JsonNode item, TextTable table) {
        int more = item.path("readerCount").asInt() - READERS_SHOWN;
        String readers = item.path("readers")
                .valueStream()
                .limit(READERS_SHOWN)
                .map(JsonNode::asText)
                .collect(Collectors.joining(", "));
        table.row(
                item.path("item").asText(),
                TextTable.number(item.path("value").asDouble(Double.NaN), 12),
                item.has("ts") ? Terminal.time(item.path("ts").asLong()) : "-",
                TextTable.count(item.path("late").asLong()),
                TextTable.count(item.path("refused").asLong()),
                readers.isEmpty() ? "none" : readers + (more > 0 ? " and " + TextTable.count(more) + " more" : ""),
                item.path("note").asText());
    }
}
