package io.polyband.job.summary;

import static java.util.Objects.requireNonNull;

import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.Lanes;
import io.polyband.record.SummaryJson;
import io.polyband.summary.Account;
import io.polyband.summary.Summarizer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Hosts a {@link Summarizer} for each lane. A lane's claims all come from one shard, in order, so it needs no epochs. */
public final class SummaryOperator extends Stage<Outgoing> {
    private final Lanes lanes;
    private final LaneKeys keys;
    private final Map<Integer, Summarizer> summarizers = new HashMap<>();
    private final BitSet started = new BitSet();
    private MapState<String, byte[]> state;

    private SummaryOperator(StreamOperatorParameters<Outgoing> parameters, Lanes lanes) {
        super(parameters);
        this.lanes = lanes;
        keys = new LaneKeys(lanes);
        input(this::take);
    }

    public static DataStream<Outgoing> add(Lanes lanes, DataStream<Claims> claims) {

        return new StageBuilder<>(
                        "summarise",
                        Outgoing.class,
                        new OperatorFactory<Outgoing>(
                                SummaryOperator.class, parameters -> new SummaryOperator(parameters, lanes)))
                .byLane(claims, lanes, Claims::lane)
                .buildKeyed("summarise", lanes);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>(
                        "accounts", StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE));
        for (int lane : lanes.all().filter(each -> has(lanes, each)).toArray()) {
            Summarizer summarizer = new Summarizer(summary ->
                    output.collect(new StreamRecord<>(new Outgoing(summary.query(), SummaryJson.write(summary)))));
            summarizers.put(lane, summarizer);
            setCurrentKey(keys.of(lane));
            for (byte[] account : state.values()) {
                summarizer.restore(StateFormat.ACCOUNT.read(account));
            }
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        for (Map.Entry<Integer, Summarizer> lane : summarizers.entrySet()) {
            save(
                    keys.of(lane.getKey()),
                    state,
                    lane.getValue()::snapshotChanges,
                    (Account account) -> account.standing().query(),
                    StateFormat.ACCOUNT::write);
        }
    }

    private void take(Claims claims) {
        Summarizer summarizer = requireNonNull(summarizers.get(claims.lane()));
        if (!started.get(claims.lane())) {
            started.set(claims.lane());
            summarizer.startRun(claims.start());
        }
        claims.claims().forEach(summarizer::accept);
        summarizer.pass(claims.time());
    }
}
