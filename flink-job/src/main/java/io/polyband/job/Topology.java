package io.polyband.job;

import static io.polyband.job.intake.SetAside.DEAD_LETTERS;
import static io.polyband.job.stage.StageBuilder.AT_ONCE;

import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.job.alert.AlertOperator;
import io.polyband.job.alert.WebhookOperator;
import io.polyband.job.clock.ClockOperator;
import io.polyband.job.coordinator.CoordinatorOperator;
import io.polyband.job.coordinator.ResultWriter;
import io.polyband.job.filter.FilterOperator;
import io.polyband.job.filter.MessageLog;
import io.polyband.job.hint.HintOperator;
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
import io.polyband.job.stage.WithoutEpochs;
import io.polyband.job.summary.SummaryOperator;
import io.polyband.job.table.TableCheck;
import io.polyband.job.table.TablesOperator;
import io.polyband.job.upgrade.OldFilter;
import io.polyband.job.upgrade.OldTimeline;
import io.polyband.job.view.ViewPipeline;
import io.polyband.lane.Lanes;
import io.polyband.provision.Rights;
import io.polyband.topic.Topic;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lays out the job. {@code docs/architecture.md} has the picture, and one tick's way through it. Savepoints are matched by
 * the operators' ids: never change one.
 */
public final class Topology {
    private static final Logger LOG = LoggerFactory.getLogger(Topology.class);

    private final StreamExecutionEnvironment env;
    private final Config config;
    private final Lanes lanes;
    private final Map<Topic, Boolean> writable;

    private Topology(StreamExecutionEnvironment env, Config config) {
        this.env = env;
        this.config = config;
        lanes = JobOptions.lanes(env.getMaxParallelism());
        writable = Rights.writable(config.kafka(), config.name());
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
        var hints = HintOperator.add(WithoutEpochs.of(filter, FilterOperator.ITEM_NEWS));
        var coordinator = CoordinatorOperator.add(config, lanes, planner, filter, hints);
        var results = ResultWriter.add(config, coordinator);
        var summaries = SummaryOperator.add(lanes, WithoutEpochs.of(coordinator, CoordinatorOperator.CLAIMS));
        var alerts =
                AlertOperator.add(config.name(), lanes, WithoutEpochs.of(coordinator, CoordinatorOperator.VERDICTS));
        var webhook = WebhookOperator.add(config, alerts);
        var solver = SolverOperator.add(config.bands(), coordinator.getSideOutput(CoordinatorOperator.RECOMPUTE));
        var merge = MergeOperator.add(config, lanes, solver, filter.getSideOutput(FilterOperator.STATED));
        var report = ReportOperator.add(
                config.kafka(),
                config.name(),
                new ReportOperator.Inputs(
                        clock.getSideOutput(ClockOperator.NEWS),
                        filter.getSideOutput(FilterOperator.COUNTS),
                        results.getSideOutput(ResultWriter.DELIVERED),
                        merge.union(
                                solver.getSideOutput(SolverOperator.EFFORT),
                                coordinator.getSideOutput(CoordinatorOperator.EFFORT)),
                        webhook.getSideOutput(WebhookOperator.COUNTS)));
        ClockFeedback.connect("feedback", report, readers);

        var deadLetters = ticks.getSideOutput(DEAD_LETTERS)
                .union(
                        queries.getSideOutput(DEAD_LETTERS),
                        tables.getSideOutput(DEAD_LETTERS),
                        filter.getSideOutput(DEAD_LETTERS),
                        webhook);
        results.sinkTo(Sinks.asConfigured(config, Topic.RESULTS))
                .name("results")
                .uid("results");
        write("stats", report, Topic.STATS);
        write("dead-letters", deadLetters, Topic.DEAD_LETTERS);
        write("late", filter.getSideOutput(FilterOperator.LATE), Topic.LATE);
        write("summaries", summaries, Topic.SUMMARIES);
        write("alerts", alerts, Topic.ALERTS);
        write("item-states", WithoutEpochs.of(filter, FilterOperator.ITEMS), Topic.ITEM_STATES);
        if (withMessages) {
            write("messages", MessageLog.add(filter.getSideOutput(FilterOperator.MESSAGES)), Topic.MESSAGES);
        }
    }

    /** Without an optional topic, records go nowhere. The sink stays, so that its state fits whether or not the topic is there. */
    private void write(String name, DataStream<Outgoing> records, Topic topic) {
        String none = "no-" + name + "-topic";
        boolean lacking = topic.isOptional() && !writable.getOrDefault(topic, false);
        if (lacking && topic == Topic.ALERTS && config.results().webhook() != null) {
            throw new BadInputException("alerts.webhook needs the right to write " + topic.of(config.name()));
        }
        if (lacking && writable.containsKey(topic)) {
            LOG.warn("The job may not write {}, and runs without it.", topic.of(config.name()));
        }
        Sinks.writeInOrder(
                name,
                lacking ? records.filter(any -> false).name(none).uid(none) : records,
                Sinks.atLeastOnce(config, topic));
    }

    /** No source has watermarks: the clock makes them. */
    private <T> DataStreamSource<T> source(String name, Source<T, ?, ?> source, Class<T> type, int parallelism) {
        DataStreamSource<T> stream =
                env.fromSource(source, WatermarkStrategy.noWatermarks(), name, TypeInformation.of(type));
        stream.setParallelism(parallelism).uid(name);
        return stream;
    }
}
