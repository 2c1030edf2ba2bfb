package io.polyband.job.view;

import static java.util.Objects.requireNonNull;

import io.polyband.config.Config;
import io.polyband.config.TickSettings;
import io.polyband.config.topic.TopicStart;
import io.polyband.config.view.EventSettings;
import io.polyband.config.view.ViewSettings;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.EventBatch;
import io.polyband.job.intake.Fetch;
import io.polyband.job.intake.SetAside;
import io.polyband.job.intake.TickSource;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.sink.Sinks;
import io.polyband.lane.Lanes;
import io.polyband.topic.Topic;
import io.polyband.view.join.Word;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Lays out one view. The names are also the operators' ids, by which savepoints are matched: never change one.
 *
 * <pre>
 * source ───► count ───► evaluate ───► enriched
 *            (by key)     ▲    └─────► ticks
 *                      service
 * </pre>
 *
 * <p>Under {@code emit: events}, the events go round the evaluation, which sees only their keys:
 *
 * <pre>
 * source ───► count ───────────────────► join ───► output
 *               │                       ▲ (by key)
 *               └─────► evaluate ───────┘  │
 *                           └────────────► close ───► enriched
 * </pre>
 */
public final class ViewPipeline {
    private static final long TALLY_BUFFER_MILLIS = 50;

    private final StreamExecutionEnvironment env;
    private final Config config;
    private final ViewSettings view;

    private ViewPipeline(StreamExecutionEnvironment env, Config config, ViewSettings view) {
        this.env = env;
        this.config = config;
        this.view = view;
    }

    /** Refuses views that read well but cannot run. It calls no service, and needs no broker. */
    public static void check(Config config) {
        for (ViewSettings view : config.views()) {
            ViewParts.check(view);
            String topic = requireNonNull(view.events()).topic();
            if (topic.equals(Topic.TICKS.of(config.name())) && view.publish().containsKey(ViewSettings.KEY)) {
                throw view.error(
                        "it would publish under the names of the ticks that it reads; use \"{key}.held\" or the like");
            }
            checkOutput(config, view);
        }
    }

    /** A view may feed another, but never itself. */
    private static void checkOutput(Config config, ViewSettings view) {
        Deque<String> fed = new ArrayDeque<>(
                Stream.ofNullable(view.output()).map(ViewSettings.Output::topic).toList());
        if (Stream.of(Topic.values()).anyMatch(own -> fed.contains(own.of(config.name())))) {
            throw view.error("output: the job uses this topic for other records; choose another");
        }
        Set<String> reached = new HashSet<>();
        for (String topic = fed.poll(); topic != null; topic = fed.poll()) {
            if (topic.equals(requireNonNull(view.events()).topic())) {
                throw view.error("output: the view would read its own records from '" + topic + "', without end");
            }
            for (ViewSettings reader : reached.add(topic) ? config.views() : List.<ViewSettings>of()) {
                if (reader.events() != null && reader.events().topic().equals(topic) && reader.output() != null) {
                    fed.add(reader.output().topic());
                }
            }
        }
    }

    /** Adds the views to the job. None is connected to another or to the queries, so each fails and restarts alone. */
    public static void attach(StreamExecutionEnvironment env, Config config) {
        config.views().forEach(view -> new ViewPipeline(env, config, view).build());
    }

    private void build() {
        String id = view.id();
        DataStreamSource<Fetch> source = env.fromSource(
                source(), WatermarkStrategy.noWatermarks(), name("events"), TypeInformation.of(Fetch.class));
        SingleOutputStreamOperator<EventBatch> events = SetAside.events(name("check"), source.uid(name("events")));

        SingleOutputStreamOperator<ViewInput> counted = events.keyBy(batch -> LaneList.keyOf(batch.lane()), Types.INT)
                .transform(
                        name("count"),
                        new CodecType<>(ViewInput.class, new InputCodec()),
                        new CountOperator(view, config.ticks().idleAfter()))
                .uid(name("count"))
                .setParallelism(parallelism())
                .setMaxParallelism(Lanes.FIRST.count());
        ClockFeedback.connect(name("feedback"), counted, source);
        SingleOutputStreamOperator<Outgoing> enriched = counted.keyBy(input -> id, Types.STRING)
                .transform(
                        name("evaluate"),
                        TypeInformation.of(Outgoing.class),
                        new ViewOperator(view, config.name(), checkpointFolder()))
                .uid(name("evaluate"))
                .forceNonParallel();

        DataStream<Outgoing> answers = view.emit() == ViewSettings.Emit.EVENTS ? join(counted, enriched) : enriched;
        write("enriched", answers, sink(".", view.merges() ? null : view.output()));
        write(
                "dead-letters",
                events.getSideOutput(SetAside.DEAD_LETTERS),
                Sinks.atLeastOnce(config, Topic.DEAD_LETTERS));
        // Ticks held back by a transaction would arrive late.
        write("publish", enriched.getSideOutput(Answers.PUBLISHED), Sinks.atLeastOnce(config, Topic.TICKS));
    }

    /** Adds the way of the events, and returns the closing records. */
    private DataStream<Outgoing> join(
            SingleOutputStreamOperator<ViewInput> counted, SingleOutputStreamOperator<Outgoing> evaluated) {

        SingleOutputStreamOperator<Outgoing> joined = counted.getSideOutput(CountOperator.EVENTS)
                .connect(evaluated.getSideOutput(ViewOperator.WORDS))
                .keyBy(batch -> LaneList.keyOf(batch.lane()), word -> LaneList.keyOf(word.lane()), Types.INT)
                .transform(name("join"), TypeInformation.of(Outgoing.class), new JoinOperator(view))
                .uid(name("join"))
                .setParallelism(parallelism())
                .setMaxParallelism(Lanes.FIRST.count());
        // Only tallies leave a join through the network, and a closing record is in no hurry for a few milliseconds.
        joined.setBufferTimeout(TALLY_BUFFER_MILLIS);
        ClockFeedback.connectHolds(name("hold"), joined, name("feedback"));
        // Chained to the join, each key has one writer, which keeps its events in order.
        joined.sinkTo(sink("-events.", view.output()))
                .name(name("output"))
                .uid(name("output"))
                .setParallelism(parallelism())
                .setMaxParallelism(Lanes.FIRST.count());
        return evaluated
                .getSideOutput(Answers.DRAFTS)
                .global()
                .connect(joined.getSideOutput(JoinOperator.TALLIES).global())
                .transform(name("close"), TypeInformation.of(Outgoing.class), new CloseOperator(view))
                .uid(name("close"))
                .forceNonParallel();
    }

    private int parallelism() {
        return Math.min(env.getParallelism(), (int) Lanes.FIRST.all().count());
    }

    /** {@code kind} tells its transactional ids from those of the view's other sink. */
    private Sink<Outgoing> sink(String kind, ViewSettings.@Nullable Output own) {
        List<String> suffixes =
                config.views().stream().map(any -> kind + any.id() + ".").toList();
        return Sinks.asConfigured(
                config,
                Topic.ENRICHED,
                own == null ? Topic.ENRICHED.of(config.name()) : own.topic(),
                kind + view.id() + ".",
                suffixes);
    }

    /** One writer keeps an evaluation's rows ahead of its closing record. */
    private void write(String step, DataStream<Outgoing> records, Sink<Outgoing> sink) {
        Sinks.writeInOrder(name(step), records, sink);
    }

    private TickSource source() {
        EventSettings events = requireNonNull(view.events());
        TickSettings ticks = config.ticks();
        Duration lateness = Objects.requireNonNullElse(events.lateness(), ticks.latenessOf(events.topic()));
        List<String> published = config.views().stream()
                .flatMap(any -> any.publish().keySet().stream())
                .toList();
        ViewEvents format =
                new ViewEvents(view, events.topic().equals(Topic.TICKS.of(config.name())) ? published : List.of());
        TopicStart start = Objects.requireNonNullElse(events.rules().start(), ticks.start());
        return TickSource.ofEvents(config, events.topic(), start, lateness, format);
    }

    private @Nullable String checkpointFolder() {
        return env.getConfiguration()
                .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .orElse(null);
    }

    private String name(String step) {
        return "view-" + step + "-" + view.id();
    }

    /** From the evaluation to the joins. These records are never stored. */
    public static final class WordCodec implements Codec<Word> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(Word word, DataOutputView out) throws IOException {
            Word.write(word, out);
        }

        @Override
        public Word read(DataInputView in) throws IOException {
            return Word.read(in);
        }
    }

    /** From the counters to the evaluation. These records are never stored. */
    public static final class InputCodec implements Codec<ViewInput> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(ViewInput input, DataOutputView out) throws IOException {
            ViewInput.write(input, out);
        }

        @Override
        public ViewInput read(DataInputView in) throws IOException {
            return ViewInput.read(in);
        }
    }
}
