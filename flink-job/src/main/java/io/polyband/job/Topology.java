package io.polyband.job;

import static io.polyband.job.intake.SetAside.DEAD_LETTERS;
import static io.polyband.job.stage.StageBuilder.AT_ONCE;

import io.polyband.config.Config;
import io.polyband.job.clock.ClockOperator;
import io.polyband.job.coordinator.CoordinatorOperator;
import io.polyband.job.coordinator.ResultWriter;
import io.polyband.job.filter.FilterOperator;
import io.polyband.job.filter.MessageLog;
import io.polyband.job.intake.BandBatch;
import io.polyband.job.intake.BandSource;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.Fetch;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.intake.QuerySource;
import io.polyband.job.intake.SetAside;
import io.polyband.job.intake.TickSource;
import io.polyband.job.merge.MergeOperator;
import io.polyband.job.planner.PlannerOperator;
import io.polyband.job.report.ReportOperator;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.sink.Sinks;
import io.polyband.job.solver.SolverOperator;
import io.polyband.job.summary.SummaryOperator;
import io.polyband.job.table.TableCheck;
import io.polyband.job.table.TablesOperator;
import io.polyband.job.upgrade.OldFilter;
import io.polyband.job.upgrade.OldTimeline;
import io.polyband.job.view.ViewPipeline;
import io.polyband.lane.Lanes;
import io.polyband.provision.Topics;
import io.polyband.topic.Topic;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Lays out the job. {@code docs/architecture.md} has the picture, and one tick's way through it. Savepoints are matched by
 * the operators' ids: never change one.
 */
public final class Topology {
    private final StreamExecutionEnvironment env;
    private final Config config;
    private final Lanes lanes;

    private Topology(StreamExecutionEnvironment env, Config config) {
        this.env = env;
        this.config = config;
        lanes = JobOptions.lanes(env.getMaxParallelism());
    }

    /** Adds the job to an environment. With {@code withMessages}, every statement is also written to a topic. */
    public static void build(StreamExecutionEnvironment env, Config config, boolean withMessages) {
        new Topology(env, TableCheck.prepare(config)).build(withMessages);
        ViewPipeline.attach(env, config);
    }

    private void build(boolean withMessages) {

        var readers = source("ticks", new TickSource(config, lanes), Fetch.class, env.getParallelism());
        var ticks = SetAside.ticks("check-ticks", readers);
        var queries = SetAside.queries("check-queries", source("queries", new QuerySource(config), QueryNews.class, 1))
                .setBufferTimeout(AT_ONCE);
        int bandReaders = Math.min(env.getParallelism(), Topic.BAND_PARTITIONS);
        var bands = source("bands", new BandSource(config.kafka(), config.name(), lanes), BandBatch.class, bandReaders)
                .setBufferTimeout(AT_ONCE);
        var upgrade = OldFilter.add(OldTimeline.add(queries), config.ticks(), lanes);

        var clock = ClockOperator.add(config, ticks.getSideOutput(SetAside.REPORTS), upgrade);
        var briefings = clock.getSideOutput(ClockOperator.BRIEFINGS);
        var tables = TablesOperator.add(
                config,
                lanes,
                new TablesOperator.Inputs(
                        briefings,
                        clock.getSideOutput(ClockOperator.ROWS),
                        clock.getSideOutput(ClockOperator.ROWS_FOR_ALL)));
        var planner = PlannerOperator.add(
                config.queries(), lanes, briefings, clock.getSideOutput(ClockOperator.CHANGES), tables);
        var filter = FilterOperator.add(
                config.ticks(),
                lanes,
                withMessages,
                new FilterOperator.Inputs(
                        ticks,
                        bands,
                        clock,
                        planner.getSideOutput(PlannerOperator.SUBSCRIPTIONS),
                        upgrade.getSideOutput(OldFilter.LANES)));
        var coordinator = CoordinatorOperator.add(config.repeatAfter(), lanes, planner, filter);
        var results = ResultWriter.add(config, coordinator);
        var summaries = SummaryOperator.add(lanes, coordinator.getSideOutput(CoordinatorOperator.CLAIMS));
        var solver = SolverOperator.add(config.bands(), coordinator.getSideOutput(CoordinatorOperator.RECOMPUTE));
        var merge = MergeOperator.add(config, lanes, solver, filter.getSideOutput(FilterOperator.STATED));
        var report = ReportOperator.add(
                config.kafka(),
                config.name(),
                new ReportOperator.Inputs(
                        clock.getSideOutput(ClockOperator.NEWS), filter.getSideOutput(FilterOperator.COUNTS),
                        results.getSideOutput(ResultWriter.DELIVERED),
                                merge.union(
                                        solver.getSideOutput(SolverOperator.EFFORT),
                                        coordinator.getSideOutput(CoordinatorOperator.EFFORT))));
        ClockFeedback.connect("feedback", report, readers);

        var deadLetters = ticks.getSideOutput(DEAD_LETTERS)
                .union(
                        queries.getSideOutput(DEAD_LETTERS),
                        tables.getSideOutput(DEAD_LETTERS),
                        filter.getSideOutput(DEAD_LETTERS));
        write("results", results, Sinks.asConfigured(config, Topic.RESULTS), env.getParallelism());
        write("stats", report, Sinks.atLeastOnce(config, Topic.STATS), 1);
        write("dead-letters", deadLetters, Sinks.atLeastOnce(config, Topic.DEAD_LETTERS), 1);
        writeIfTopicExists("late", filter.getSideOutput(FilterOperator.LATE), Topic.LATE);
        writeIfTopicExists("summaries", summaries, Topic.SUMMARIES);
        if (withMessages) {
            write(
                    "messages",
                    MessageLog.add(filter.getSideOutput(FilterOperator.MESSAGES)),
                    Sinks.atLeastOnce(config, Topic.MESSAGES),
                    1);
        }
    }

    /** Without their topic, records go nowhere. The sink stays, so that its state fits whether or not the topic is there. */
    private void writeIfTopicExists(String name, DataStream<Outgoing> records, Topic topic) {
        String none = "no-" + name + "-topic";
        write(
                name,
                Topics.exists(config.kafka(), config.name(), topic)
                        ? records
                        : records.filter(any -> false).name(none).uid(none),
                Sinks.atLeastOnce(config, topic),
                1);
    }

    /** No source has watermarks: the clock makes them. */
    private <T> DataStreamSource<T> source(String name, Source<T, ?, ?> source, Class<T> type, int parallelism) {
        DataStreamSource<T> stream =
                env.fromSource(source, WatermarkStrategy.noWatermarks(), name, TypeInformation.of(type));
        stream.setParallelism(parallelism).uid(name);
        return stream;
    }

    private static void write(String name, DataStream<Outgoing> records, Sink<Outgoing> sink, int parallelism) {
        records.sinkTo(sink).name(name).uid(name).setParallelism(parallelism);
    }
}
