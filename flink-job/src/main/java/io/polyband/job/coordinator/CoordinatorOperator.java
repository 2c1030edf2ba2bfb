package io.polyband.job.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.job.report.Effort;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.summary.ClaimPacker;
import io.polyband.job.summary.Claims;
import io.polyband.lane.Lanes;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.record.Cost;
import io.polyband.record.ResultJson;
import io.polyband.shard.Recompute;
import io.polyband.shard.Shard;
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

/** Hosts the {@link Shard} of the planner with its number, or several if it has fewer subtasks than the planner. */
public final class CoordinatorOperator extends Stage<Outgoing> {
    public static final OutputTag<Recompute> RECOMPUTE =
            new OutputTag<>("recompute", TypeInformation.of(Recompute.class));

    public static final OutputTag<Effort> EFFORT = new OutputTag<>("published", TypeInformation.of(Effort.class));

    public static final OutputTag<Claims> CLAIMS = new OutputTag<>("claims", TypeInformation.of(Claims.class));

    private final Duration repeatAfter;
    private final Map<Integer, ClaimPacker> packers = new HashMap<>();
    private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
    private long unreportedResults;
    private long unreportedBytes;

    private CoordinatorOperator(StreamOperatorParameters<Outgoing> parameters, Duration repeatAfter, Lanes lanes) {
        super(parameters);
        this.repeatAfter = repeatAfter;
        epochInput((long epoch, Plan plan) -> {
            packers.computeIfAbsent(plan.shard(), shard -> new ClaimPacker(lanes, plan));
            shard(plan.shard()).accept(plan);
        });
        epochInput(
                (long epoch, Statements statements) -> shard(statements.shard()).accept(epoch, statements));
    }

    public static SingleOutputStreamOperator<Outgoing> add(
            Duration repeatAfter, Lanes lanes, DataStream<Plan> plans, DataStream<Statements> statements) {
        return new StageBuilder<>("coordinator", Outgoing.class, factory(repeatAfter, lanes))
                .byShard(plans, Plan::shard)
                .byShard(statements, Statements::shard)
                .build();
    }

    public static OperatorFactory<Outgoing> factory(Duration repeatAfter, Lanes lanes) {
        return new OperatorFactory<>(
                CoordinatorOperator.class, parameters -> new CoordinatorOperator(parameters, repeatAfter, lanes));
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
        packers.forEach((number, packer) -> packer.flush(
                shard(number).time(), now(), claims -> output.collect(CLAIMS, new StreamRecord<>(claims))));
        if (unreportedResults > 0) {
            output.collect(EFFORT, new StreamRecord<>(Effort.ofResults(unreportedResults, unreportedBytes)));
            unreportedResults = 0;
            unreportedBytes = 0;
        }
        emitComplete(epoch);
    }

    private Shard shard(int number) {
        return shards.computeIfAbsent(
                number,
                key -> new Shard(
                        number,
                        this::publish,
                        claim -> requireNonNull(packers.get(number)).accept(claim),
                        event -> output.collect(RECOMPUTE, new StreamRecord<>(event))));
    }

    /** The record has no timestamp, so that Kafka gives it the time of writing. */
    private void publish(Result result) {
        byte[] json = ResultJson.write(result, now());
        unreportedResults++;
        unreportedBytes += Cost.bytesOf(result.query(), json);
        output.collect(new StreamRecord<>(new Outgoing(result.query(), json)));
    }
}
