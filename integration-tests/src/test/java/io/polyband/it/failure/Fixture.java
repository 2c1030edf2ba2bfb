package io.polyband.it.failure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.it.TopicAdmin;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** The run behind the kept savepoints. They hold offsets into these very ticks, so nothing here may change. */
final class Fixture {
    static final long START = 1_736_154_000_000L;
    static final int PARTITIONS = 2;

    /** How many steps come before the savepoint. The clock has not passed the last ten. */
    static final int SAVED_STEPS = 50;

    static final byte[] LIVE_QUERY = """
            {"id":"live","expression":"x/y","bound":"1%","revision":"r1","alerts":[{"name":"high","above":2}]}
            """.getBytes(UTF_8);

    static final String CONFIG = """
            ticks: {lateness: 1s}
            queries:
              - {id: product, expression: x*y + once, bound: 5}
            """;

    /** From format 4 on, this follows the queries. */
    static final String FAMILIES = """
              - {id: "twice.{i}", from: ticks, expression: "2 * `{i}`", bound: 5, summaries: {every: 5s}}
              - {id: "held.{account}", from: holdings, expression: "sum({quantity} * `{item}`)", bound: 5}
            tables: [{id: holdings, file: "%s", key: [account, item]}]
            """;

    /** From format 5 on, so does this. At the savepoint one verdict has been announced, and one has held for 2 of its 3 seconds. */
    static final String ALERTS = """
              - {id: level, expression: x, bound: 0.01, alerts: [{name: up, above: 101.1}, {name: held, above: 104.6, for: 3s}]}
            """;

    /** It has taken no change by then. */
    static final String WEBHOOK = "alerts: {webhook: {url: '%s'}}\n";

    private Fixture() {}

    /** Writes a savepoint in today's format to the folder that the argument names. The job takes that folder's name. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        LoopbackServer hook = new LoopbackServer();
        hook.answer(503, "");
        Path holdings =
                Files.writeString(Files.createTempFile("holdings", ".csv"), "account,item,quantity\nA,once,3\nB,x,2\n");
        Config config = config(
                folder.getFileName().toString(),
                ALERTS + FAMILIES.formatted(holdings) + WEBHOOK.formatted(hook.url()),
                "ticks.idle-after=1h");
        try (JobTopics topics = new JobTopics(config)) {
            // A query that came after the ticks would wait for a clock that no longer moves.
            topics.sendRaw(Topic.QUERIES, "live", LIVE_QUERY);
            try (RunningJob job = RunningJob.start(config)) {
                send(topics, 0, SAVED_STEPS);
                topics.awaitStats(
                        stats -> stats.totals().ticks() == topics.ticks().size());
                topics.awaitResult("live", Result::hasValue);
                topics.awaitStats(stats -> stats.bandUpdates() > 0
                        && stats.webhook() != null
                        && stats.webhook().failures() > 0);
                Path saved = Path.of(URI.create(job.flink().stopWithSavepoint()));
                // State this small lies wholly in the one file, which can therefore be moved anywhere.
                copy(saved, folder, config, (text, id, placeholder) -> text.replace(id, placeholder));
            }
        }
        System.exit(0);
    }

    /** Copies a kept savepoint, as if it had been taken on this job's topics. */
    static void unpack(Path kept, Path to, Config config) throws IOException {
        copy(kept, to, config, (text, id, placeholder) -> text.replace(placeholder, id));
    }

    /** The broker chooses the topics' ids, so a kept savepoint has placeholders of the same length for them. */
    private static void copy(Path from, Path to, Config config, Swap swap) throws IOException {
        String text = Files.readString(from.resolve("_metadata"), ISO_8859_1);
        for (Topic topic : List.of(Topic.TICKS, Topic.QUERIES)) {
            String id = new TopicAdmin(config).idOf(topic);
            text = swap.apply(text, id, (topic + "?".repeat(id.length())).substring(0, id.length()));
        }
        Files.writeString(Files.createDirectories(to).resolve("_metadata"), text, ISO_8859_1);
    }

    private interface Swap {
        String apply(String text, String id, String placeholder);
    }

    static Config config(String name, String moreQueries, String override) {
        return SharedBroker.config(CONFIG + moreQueries, "name=" + name, "kafka.partitions=" + PARTITIONS, override);
    }

    /** Sends x and y every 100 ms. Two more items tick only at the start, and no query reads one of them. */
    static void send(JobTopics topics, int from, int to) {
        ticks(from, to, topics::sendTo);
    }

    /** Gives those ticks, each with its partition. */
    static void ticks(int from, int to, BiConsumer<Integer, Tick> out) {
        if (from == 0) {
            List.of(new Tick("once", START, 7), new Tick("unread", START, 11)).forEach(tick -> out.accept(0, tick));
        }
        for (int step = from; step < to; step++) {
            out.accept(0, new Tick("x", START + 100L * step, 100 + step * 0.25));
            out.accept(1, new Tick("y", START + 100L * step, 40 + (step % 7) * 0.125));
        }
    }
}
