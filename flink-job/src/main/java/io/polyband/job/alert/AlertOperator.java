package io.polyband.job.alert;

import static java.util.Objects.requireNonNull;

import io.polyband.alert.Announcer;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.Lanes;
import io.polyband.record.AlertJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Hosts an {@link Announcer} for each lane, and sends a change on once a checkpoint holds it. After a failure the job may reach a
 * verdict at another moment, as its bands arrive differently. A change that was sent before its checkpoint could therefore come
 * again under another id; one that is sent after it can only come again exactly as it was.
 */
public final class AlertOperator extends Stage<Outgoing> {
    private final String job;
    private final Lanes lanes;
    private final LaneKeys keys;
    private final Map<Integer, Announcer> announcers = new HashMap<>();

    /** The changes that have not been sent, oldest first. */
    private final List<Outgoing> outbox = new ArrayList<>();

    /** For each checkpoint, how many changes had been made by then. */
    private final NavigableMap<Long, Long> madeBy = new TreeMap<>();

    private long sent;
    private MapState<String, byte[]> alertState;
    private ListState<byte[]> outboxState;
    private Counter changes;

    private AlertOperator(StreamOperatorParameters<Outgoing> parameters, String job, Lanes lanes) {
        super(parameters);
        this.job = job;
        this.lanes = lanes;
        keys = new LaneKeys(lanes);
        input(this::take);
    }

    public static DataStream<Outgoing> add(String job, Lanes lanes, DataStream<Verdicts> verdicts) {
        return new StageBuilder<>("announce", Outgoing.class, factory(job, lanes))
                .byLane(verdicts, lanes, Verdicts::lane)
                .buildKeyed("announce", lanes);
    }

    static OperatorFactory<Outgoing> factory(String job, Lanes lanes) {
        return new OperatorFactory<>(AlertOperator.class, parameters -> new AlertOperator(parameters, job, lanes));
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        alertState = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("alerts", StringSerializer.INSTANCE, bytes));
        for (int lane : lanes.all().filter(each -> has(lanes, each)).toArray()) {
            Announcer announcer = new Announcer(
                    change -> outbox.add(new Outgoing(change.cause().query(), AlertJson.write(job, change))));
            announcers.put(lane, announcer);
            setCurrentKey(keys.of(lane));
            for (byte[] saved : alertState.values()) {
                announcer.restore(StateFormat.ALERTS.read(saved));
            }
        }
        outboxState = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("outbox", bytes));
        for (byte[] saved : outboxState.get()) {
            outbox.addAll(StateFormat.OUTBOX.read(saved));
        }
    }

    @Override
    public void open() {
        changes = ownMetrics().counter("alertChanges");
        sendSoon(outbox.size());
    }

    /** The outbox is one element, so that rescaling keeps it in order. */
    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        for (Map.Entry<Integer, Announcer> lane : announcers.entrySet()) {
            save(
                    keys.of(lane.getKey()),
                    alertState,
                    lane.getValue()::snapshotChanges,
                    Announcer.Saved::query,
                    StateFormat.ALERTS::write);
        }
        outboxState.update(outbox.isEmpty() ? List.of() : List.of(StateFormat.OUTBOX.write(outbox)));
        if (!outbox.isEmpty()) {
            madeBy.put(context.getCheckpointId(), sent + outbox.size());
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        NavigableMap<Long, Long> complete = madeBy.headMap(checkpoint, true);
        if (!complete.isEmpty()) {
            sendSoon(complete.lastEntry().getValue());
            complete.clear();
        }
    }

    private void take(Verdicts verdicts) {
        Announcer announcer = requireNonNull(announcers.get(verdicts.lane()));
        verdicts.results().forEach(result -> announcer.accept(result, now()));
        announcer.pass(verdicts.time(), verdicts.resting(), now());
    }

    /** By a timer, since none fires in a job that is stopping with a savepoint. Its successor sends them. */
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    private void sendSoon(long made) {
        getProcessingTimeService().registerTimer(now(), due -> {
            List<Outgoing> safe = outbox.subList(0, (int) Math.max(0, made - sent));
            safe.forEach(change -> output.collect(new StreamRecord<>(change)));
            changes.inc(safe.size());
            sent += safe.size();
            safe.clear();
        });
    }
}
