package io.polyband.job.planner;

import io.polyband.epoch.Briefing;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.job.table.LaneRow;
import io.polyband.lane.Lanes;
import io.polyband.plan.Plan;
import io.polyband.plan.Planner;
import io.polyband.plan.SavedQuery;
import io.polyband.plan.Share;
import io.polyband.plan.Subscriptions;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;

/** Hosts a {@link Planner}. A query belongs to the lane of its id, and is saved there as an entry of its own. */
public final class PlannerOperator extends Stage<Plan> implements Planner.Output {
    public static final OutputTag<Subscriptions> SUBSCRIPTIONS =
            new OutputTag<>("subscriptions", TypeInformation.of(Subscriptions.class));

    private final List<Query> file;
    private final Lanes lanes;
    private final LaneKeys keys;
    private MapState<String, byte[]> state;
    private Planner planner;

    private PlannerOperator(StreamOperatorParameters<Plan> parameters, List<Query> file, Lanes lanes) {
        super(parameters);
        this.file = file;
        this.lanes = lanes;
        keys = new LaneKeys(lanes);
        epochInput((long epoch, Briefing briefing) -> planner.accept(briefing));
        epochInput((long epoch, QueryChange change) -> planner.accept(epoch, change));
        epochInput((long epoch, LaneRow row) -> planner.accept(epoch, row.row()));
    }

    public static SingleOutputStreamOperator<Plan> add(
            List<Query> file,
            Lanes lanes,
            DataStream<Briefing> briefings,
            DataStream<QueryChange> changes,
            DataStream<LaneRow> rows) {
        return new StageBuilder<>("planner", Plan.class, factory(file, lanes))
                .from(briefings.broadcast())
                .byLane(changes, lanes, change -> lanes.of(change.id()))
                .byLane(rows, lanes, LaneRow::lane)
                .buildKeyed("planner", lanes);
    }

    public static OperatorFactory<Plan> factory(List<Query> file, Lanes lanes) {
        return new OperatorFactory<>(PlannerOperator.class, parameters -> new PlannerOperator(parameters, file, lanes));
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>(
                        "queries", StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE));
        List<SavedQuery> saved = new ArrayList<>();
        for (int lane : lanes.all().filter(each -> has(lanes, each)).toArray()) {
            setCurrentKey(keys.of(lane));
            for (byte[] query : state.values()) {
                saved.add(StateFormat.QUERY.read(query));
            }
        }
        Share share = new Share(
                task().getIndexOfThisSubtask(),
                task().getNumberOfParallelSubtasks(),
                id -> has(lanes, lanes.of(id)),
                lanes::of,
                lanes.count());
        planner = new Planner(share, file, saved, this);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        List<String> gone = new ArrayList<>();
        List<SavedQuery> changed = new ArrayList<>();
        planner.snapshotChanges(gone::add, changed::add);
        for (String id : gone) {
            setCurrentKey(keys.of(lanes.of(id)));
            state.remove(id);
        }
        for (SavedQuery query : changed) {
            setCurrentKey(keys.of(lanes.of(query.id())));
            state.put(query.id(), StateFormat.QUERY.write(query));
        }
    }

    @Override
    public void subscribe(long epoch, Subscriptions subscriptions) {
        emit(SUBSCRIPTIONS, epoch, subscriptions);
    }

    @Override
    public void plan(Plan plan) {
        emit(plan.epoch().number(), plan);
    }

    @Override
    protected void complete(long epoch) {
        planner.complete(epoch);
        emitComplete(epoch);
    }
}
