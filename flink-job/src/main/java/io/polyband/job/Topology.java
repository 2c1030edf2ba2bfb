package io.polyband.job;

import static org.apache.flink.api.common.eventtime.WatermarkStrategy.noWatermarks;

import io.polyband.config.Config;
import io.polyband.job.intake.BandSource;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.QuerySource;
import io.polyband.job.intake.SetAside;
import io.polyband.job.intake.TickSource;
import io.polyband.job.operator.CoordinatorOperator;
import io.polyband.job.operator.FilterOperator;
import io.polyband.job.operator.TimelineOperator;
import io.polyband.job.sink.ResultWriter;
import io.polyband.job.sink.Sinks;
import io.polyband.job.solver.SolverOperator;
import io.polyband.job.stats.StatsOperator;
import io.polyband.job.view.ViewPipeline;
import io.polyband.job.wire.Intake;
import io.polyband.job.wire.Lanes;
import io.polyband.job.wire.Outgoing;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.WireTypes;
import io.polyband.query.Query;
import io.polyband.record.Message;
import io.polyband.timeline.LaneReport;
import io.polyband.topic.Topic;
import io.polyband.topic.Topics;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.util.Collector;

/**
 * Lays out the job. The names are also the operators' ids, by which savepoints are matched: never change one.
 *
 * <pre>
 * ticks ───► filter ───► timeline ───► coordinator ───► deliver ───► results
 *             ▲  ▲          │                              ▼
 *             │  │          └────────► solver ──────────► report ───► stats
 * queries ────┘  └───── bands topic ◄─────┘
 * </pre>
 */
public final class Topology {
    /** The buffer time-out of streams with few records: they wait for nothing, and need no thread to flush them. */
    private static final long AT_ONCE = 0;

    private final StreamExecutionEnvironment env;
    private final Config config;

    private Topology(StreamExecutionEnvironment env, Config config) {
        this.env = env;
        this.config = config;
    }

    /** Adds the job to an environment. With {@code withMessages}, every statement is also written to a topic. */
    public static void build(StreamExecutionEnvironment env, Config config, boolean withMessages) {
        new Topology(env, config).build(withMessages);
        ViewPipeline.attach(env, config);
    }

    private void build(boolean withMessages) {
        Set<String> fileIds = config.queries().stream().map(Query::id).collect(Collectors.toSet());
        int parallelism = env.getParallelism();

        DataStreamSource<Intake> tickSource = source("ticks", new TickSource(config), parallelism);
        SingleOutputStreamOperator<Intake> ticks = checked("ticks", tickSource);
        SingleOutputStreamOperator<Intake> queries = checked(
                        "queries", source("queries", new QuerySource(config, fileIds), 1))
                .setBufferTimeout(AT_ONCE);
        DataStream<Intake> bands = source("bands", new BandSource(config.kafka(), config.name()), 1)
                .setBufferTimeout(AT_ONCE);

        SingleOutputStreamOperator<LaneReport> reports = filter(ticks, bands.union(queries));
        SingleOutputStreamOperator<Release> steps = reports.transform(
                        "timeline", WireTypes.RELEASE, new TimelineOperator(fileIds))
                .uid("timeline")
                .setBufferTimeout(AT_ONCE)
                .forceNonParallel();
        ClockFeedback.connect("feedback", steps, tickSource);
        SingleOutputStreamOperator<Outgoing> results = steps.broadcast()
                .transform(
                        "coordinator",
                        WireTypes.PUBLICATION,
                        new CoordinatorOperator(config.queries(), config.repeatAfter()))
                .uid("coordinator")
                .transform("deliver", WireTypes.OUTGOING, new ResultWriter(config))
                .uid("deliver")
                .setBufferTimeout(AT_ONCE);
        DataStream<Outgoing> stats = steps.transform("solver", WireTypes.REPORT, SolverOperator.of(config))
                .uid("solver")
                .setBufferTimeout(AT_ONCE)
                .forceNonParallel()
                .union(results.getSideOutput(ResultWriter.DELIVERED))
                .transform("report", WireTypes.OUTGOING, new StatsOperator(config))
                .uid("report")
                .forceNonParallel();
        DataStream<Outgoing> deadLetters = ticks.getSideOutput(SetAside.DEAD_LETTERS)
                .union(queries.getSideOutput(SetAside.DEAD_LETTERS), reports.getSideOutput(SetAside.DEAD_LETTERS));

        write("results", results, Sinks.asConfigured(config, Topic.RESULTS), parallelism);
        write("stats", stats, Sinks.atLeastOnce(config, Topic.STATS), 1);
        write("dead-letters", deadLetters, Sinks.atLeastOnce(config, Topic.DEAD_LETTERS), 1);
        write("late", lateTicks(reports), Sinks.atLeastOnce(config, Topic.LATE), 1);
        if (withMessages) {
            write("messages", messages(steps), Sinks.atLeastOnce(config, Topic.MESSAGES), 1);
        }
    }

    /** Flink's own way to join a keyed and a broadcast stream takes no operator of ours, so this does it by hand. */
    private SingleOutputStreamOperator<LaneReport> filter(DataStream<Intake> ticks, DataStream<Intake> broadcast) {
        Set<String> fileItems = config.queries().stream()
                .flatMap(query -> query.compile().items().stream())
                .collect(Collectors.toSet());
        KeyedStream<Intake, Integer> keyed = ticks.keyBy(FilterOperator::key, Types.INT);
        SingleOutputStreamOperator<LaneReport> reports = keyed.connect(broadcast.broadcast())
                .transform("filter", WireTypes.LANE_REPORT, new FilterOperator(config.ticks(), fileItems))
                .uid("filter")
                .setMaxParallelism(Lanes.KEY_GROUPS);
        @SuppressWarnings("unchecked")
        var transformation = (TwoInputTransformation<Intake, Intake, LaneReport>) reports.getTransformation();
        transformation.setStateKeySelectors(keyed.getKeySelector(), null);
        transformation.setStateKeyType(Types.INT);
        return reports;
    }

    /** Without their topic they go nowhere. The sink stays, so that its state fits whether or not the topic is there. */
    private DataStream<Outgoing> lateTicks(SingleOutputStreamOperator<LaneReport> reports) {
        DataStream<Outgoing> late = reports.getSideOutput(FilterOperator.LATE);
        return Topics.exists(config.kafka(), config.name(), Topic.LATE)
                ? late
                : late.filter(tick -> false).name("no-late-topic").uid("no-late-topic");
    }

    private static DataStream<Outgoing> messages(DataStream<Release> steps) {
        return steps.flatMap(Topology::writeStatements, WireTypes.OUTGOING)
                .name("statements")
                .uid("statements")
                .forceNonParallel();
    }

    private static void writeStatements(Release release, Collector<Outgoing> out) {
        if (release instanceof Release.Steps released) {
            released.steps().stream()
                    .flatMap(step -> step.statements().stream())
                    .forEach(statement ->
                            out.collect(new Outgoing(null, Message.of(statement).toJson())));
        }
    }

    private static SingleOutputStreamOperator<Intake> checked(String name, DataStream<Intake> source) {
        return source.process(new SetAside(), WireTypes.INTAKE)
                .name("check-" + name)
                .uid("check-" + name)
                .setParallelism(source.getParallelism());
    }

    /** No source has watermarks: the clock travels with the ticks. */
    private DataStreamSource<Intake> source(String name, Source<Intake, ?, ?> source, int parallelism) {
        DataStreamSource<Intake> stream = env.fromSource(source, noWatermarks(), name, WireTypes.INTAKE);
        stream.setParallelism(parallelism).uid(name);
        return stream;
    }

    private static void write(String name, DataStream<Outgoing> records, Sink<Outgoing> sink, int parallelism) {
        records.sinkTo(sink).name(name).uid(name).setParallelism(parallelism);
    }
}
