package io.polyband.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.Servers;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Stop;
import io.polyband.config.Config;
import io.polyband.config.ResultSettings;
import io.polyband.config.TickSettings;
import io.polyband.config.topic.TopicStart;
import io.polyband.coordinator.Result;
import io.polyband.feed.BandRecord;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.job.Topology;
import io.polyband.loop.Audit;
import io.polyband.provision.Topics;
import io.polyband.record.DeadLetter;
import io.polyband.record.Message;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.topic.Follower;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import io.polyband.trace.TickReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Replays through the real job: all ticks go to an embedded broker, and the job then meets them as a backlog. */
final class FlinkEngine {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Recorder recorder;
    private final PrintWriter err;
    private long tickCount;
    private long lastTs = Long.MIN_VALUE;

    FlinkEngine(Recorder recorder, PrintWriter err) {
        this.recorder = recorder;
        this.err = err;
    }

    Summary replay(Config given, TickReader ticks) throws IOException {
        try (Stop stop = new Stop();
                DataFolder folder = DataFolder.temporary();
                Servers servers = Servers.start(isolated(given), folder, 0, err)) {
            Config config = servers.config();
            Topics.ensure(config.kafka(), config.name(), Topic.MESSAGES);
            // The audit needs the ticks in time order again, which the topic does not keep across partitions.
            Path copy = folder.scratch().resolve("ticks.jsonl");
            feed(config, ticks, copy, stop);
            servers.flink().submit(env -> Topology.build(env, config, true));
            Stats stats = awaitEnd(servers, stop);
            servers.flink().stopWithSavepoint();

            List<Result> results = new ArrayList<>();
            read(config, Topic.RESULTS, ResultJson::read, results::add);
            results.forEach(recorder::result);
            read(config, Topic.SUMMARIES, Optional::of, recorder::summary);
            recordMessages(config);
            Audit audit = new Audit(Sources.workloadOf(config));
            Sources sources = new Sources(config, audit::accept, audit::reads);
            TickJson json = new TickJson();
            try (Stream<Tick> again = Files.lines(copy)
                    .map(line ->
                            json.decode(null, line.getBytes(UTF_8), 0, lastTs).get(0))) {
                Audit.Report report = Audit.of(audit, again.iterator(), sources::accept, results);
                return new Summary(
                        sources.ticks(), sources.unusedTicks(), recorder.counts(), stats.recomputations(), report);
            }
        }
    }

    /** The queries alone, away from any real broker, and failing rather than restarting. */
    private static Config isolated(Config config) {
        KafkaSettings kafka = config.kafka();
        TickSettings ticks = config.ticks();
        Map<String, String> flink = new HashMap<>(config.flink());
        flink.keySet()
                .removeIf(
                        key -> key.matches(
                                "state\\..*dir|execution\\.checkpointing\\..*dir|execution\\.state-recovery.*|high-availability.*"));
        flink.put("restart-strategy.type", "none");
        return new Config(
                config.name(),
                new KafkaSettings(null, Map.of(), kafka.delivery(), kafka.partitions(), null),
                flink,
                new TickSettings(
                        new TopicStart.Earliest(),
                        ticks.lateness(),
                        ticks.idleAfter(),
                        ticks.maxAhead(),
                        ticks.maxBehind(),
                        ticks.staleAfter(),
                        ticks.sessions(),
                        ticks.maxItems(),
                        List.of()),
                // A replay pages no one.
                new ResultSettings(Duration.ofDays(1), false, null),
                config.bands(),
                config.definitions(),
                config.tables(),
                config.queries(),
                List.of());
    }

    private void feed(Config config, TickReader ticks, Path copy, Stop stop) {
        long latestAllowed =
                System.currentTimeMillis() + config.ticks().maxAhead().toMillis();
        try (TickWriter writer = new TickWriter(config.kafka(), config.name());
                OutputFile kept = OutputFile.create(copy, List.of())) {
            Sources sources = new Sources(
                    config,
                    sent -> {
                        writer.send(sent);
                        tickCount++;
                    },
                    item -> true);
            for (Tick tick = ticks.next(); tick != null && !stop.isRequested(); tick = ticks.next()) {
                if (tick.ts() > latestAllowed) {
                    throw new BadInputException("a tick is stamped " + Instant.ofEpochMilli(tick.ts())
                            + ", and the job's clock never passes the wall clock; use --engine local");
                }
                Tick measured = tick;
                sources.accept(measured);
                kept.writeLine(() -> TickJson.write(measured));
                lastTs = measured.ts();
            }
        }
    }

    private Stats awaitEnd(Servers servers, Stop stop) {
        Config config = servers.config();
        try (Follower statistics = Follower.fromStart(config.kafka(), Topic.STATS.of(config.name()));
                Follower deadLetters = Follower.fromStart(config.kafka(), Topic.DEAD_LETTERS.of(config.name()))) {
            while (!stop.isRequested()) {
                servers.flink().checkHealth();
                for (var record : deadLetters.poll(Duration.ZERO)) {
                    DeadLetter letter = DeadLetter.read(record.value()).orElseThrow();
                    throw new BadInputException("the job cannot read " + letter.text() + ": " + letter.reason());
                }
                Optional<Stats> end = statistics.poll(POLL).stream()
                        .flatMap(record -> Stats.read(record.value()).stream())
                        .filter(stats ->
                                stats.resting() && stats.totals().ticks() == tickCount && stats.time() >= lastTs)
                        .findFirst();
                if (end.isPresent()) {
                    return end.get();
                }
            }
        }
        throw new RunFailure("stopped before the end of the replay");
    }

    /** A band follows the statements of the time at which it was chosen. */
    private void recordMessages(Config config) {
        List<BandRecord> sent = new ArrayList<>();
        read(config, Topic.BANDS, BandRecord::read, sent::add);
        sent.sort(Comparator.comparingLong(BandRecord::order));
        Deque<BandRecord> bands = new ArrayDeque<>(sent);
        read(config, Topic.MESSAGES, Message::read, statement -> {
            recordBandsBefore(statement.ts(), bands);
            recorder.statement(statement);
        });
        recordBandsBefore(Long.MAX_VALUE, bands);
    }

    private void recordBandsBefore(long ts, Deque<BandRecord> bands) {
        while (!bands.isEmpty() && bands.peek().ts() < ts) {
            BandRecord band = bands.remove();
            recorder.band(band.ts(), band.item(), band.band());
        }
    }

    private static <T> void read(Config config, Topic topic, Function<byte[], Optional<T>> format, Consumer<T> each) {
        Follower.readAll(
                config.kafka(),
                topic.of(config.name()),
                record -> format.apply(record.value()).ifPresent(each));
    }
}
