package io.polyband.job.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.alert.Judgement;
import io.polyband.config.Config;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.job.alert.Verdicts;
import io.polyband.job.hint.Hints;
import io.polyband.job.report.Effort;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.LanePacker;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.summary.Claims;
import io.polyband.lane.Lanes;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.record.Cost;
import io.polyband.record.ResultJson;
import io.polyband.shard.Recompute;
import io.polyband.shard.Shard;
import io.polyband.summary.Claimed;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Hosts the {@link Shard} of the planner with its number, or several if it has fewer subtasks than the planner. */
public final class CoordinatorOperator extends Stage<Outgoing> {
    public static final OutputTag<Recompute> RECOMPUTE =
            new OutputTag<>("recompute", TypeInformation.of(Recompute.class));

    public static final OutputTag<Effort> EFFORT = new OutputTag<>("published", TypeInformation.of(Effort.class));

    public static final OutputTag<Claims> CLAIMS = new OutputTag<>("claims", TypeInformation.of(Claims.class));

    public static final OutputTag<Verdicts> VERDICTS = new OutputTag<>("verdicts", TypeInformation.of(Verdicts.class));

    private static final long SHORTEST_PERIOD_MS = 1_000;

    /** What one shard has for the summaries and the alerts, and the time from which its run publishes. */
    private record Packers(long start, LanePacker<Claimed> claims, LanePacker<Judgement> verdicts) {}

    private final Duration repeatAfter;
    private final @Nullable String latestTopic;
    private final Map<Integer, Packers> packers = new HashMap<>();
    private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
    private long unreportedResults;
    private long unreportedBytes;

    private CoordinatorOperator(
            StreamOperatorParameters<Outgoing> parameters,
            Duration repeatAfter,
            @Nullable String latestTopic,
            Lanes lanes) {
        super(parameters);
        this.latestTopic = latestTopic;
        this.repeatAfter = repeatAfter;
        epochInput((long epoch, Plan plan) -> {
            packers.computeIfAbsent(
                    plan.shard(),
                    shard -> new Packers(
                            plan.epoch().from(), new LanePacker<>(lanes, plan), new LanePacker<>(lanes, plan)));
            shard(plan.shard()).accept(plan);
        });
        epochInput(
                (long epoch, Statements statements) -> shard(statements.shard()).accept(epoch, statements));
        input((Hints hints) -> shards.values().forEach(shard -> shard.hint(hints.hints())));
    }

    public static SingleOutputStreamOperator<Outgoing> add(
            Config config,
            Lanes lanes,
            DataStream<Plan> plans,
            DataStream<Statements> statements,
            DataStream<Hints> hints) {
        return new StageBuilder<>("coordinator", Outgoing.class, factory(config, lanes))
                .byShard(plans, Plan::shard)
                .byShard(statements, Statements::shard)
                .from(hints.broadcast())
                .build();
    }

    public static OperatorFactory<Outgoing> factory(Config config, Lanes lanes) {
        Duration repeatAfter = config.results().repeatAfter();
        String latestTopic = config.results().latest() ? Topic.LATEST.of(config.name()) : null;
        return new OperatorFactory<>(
                CoordinatorOperator.class,
                parameters -> new CoordinatorOperator(parameters, repeatAfter, latestTopic, lanes));
    }

    @Override
    public void open() {
        for (Result.Status status : EnumSet.complementOf(EnumSet.of(Result.Status.REMOVED))) {
            ownMetrics()
                    .addGroup("status", status.name().toLowerCase(Locale.ROOT))
                    .gauge(
                            "queries",
                            () -> shards.values().stream()
                                    .mapToInt(shard -> shard.count(status))
                                    .sum());
        }
        every(
                Math.max(1, repeatAfter.toMillis() / Coordinator.SWEEPS_BEFORE_REPEAT),
                () -> shards.values().forEach(Shard::sweep));
    }

    @Override
    protected void complete(long epoch) {
        shards.values().forEach(shard -> shard.complete(epoch));
        packers.forEach((number, own) -> flush(shard(number), own));
        if (unreportedResults > 0) {
            output.collect(EFFORT, new StreamRecord<>(Effort.ofResults(unreportedResults, unreportedBytes)));
            unreportedResults = 0;
            unreportedBytes = 0;
        }
        emitComplete(epoch);
    }

    private void flush(Shard shard, Packers own) {
        long time = shard.time();
        own.claims()
                .flush(
                        Math.floorDiv(time + 1, SHORTEST_PERIOD_MS),
                        now(),
                        (lane, claims) -> output.collect(
                                CLAIMS, new StreamRecord<>(new Claims(lane, own.start(), time, claims))));
        own.verdicts()
                .flush(
                        shard.isResting() ? now() : time,
                        now(),
                        (lane, results) -> output.collect(
                                VERDICTS, new StreamRecord<>(new Verdicts(lane, time, shard.isResting(), results))));
    }

    private Shard shard(int number) {
        return shards.computeIfAbsent(
                number,
                key -> new Shard(
                        number,
                        new Shard.Outputs(
                                this::publish,
                                claim -> requireNonNull(packers.get(number))
                                        .claims()
                                        .add(claim.query(), claim, true),
                                result -> requireNonNull(packers.get(number))
                                        .verdicts()
                                        .add(result.query(), result, result.needsTime())),
                        event -> output.collect(RECOMPUTE, new StreamRecord<>(event))));
    }

    /** The record has no timestamp, so that Kafka gives it the time of writing. */
    private void publish(Result result) {
        byte[] json = ResultJson.write(result, now());
        unreportedResults++;
        unreportedBytes += Cost.bytesOf(result.query(), json);
        output.collect(new StreamRecord<>(new Outgoing(result.query(), json)));
        if (latestTopic != null) {
            byte[] kept = result.status() == Result.Status.REMOVED ? null : json;
            output.collect(new StreamRecord<>(new Outgoing(result.query(), kept, latestTopic)));
        }
    }
}
