package io.polyband.job.upgrade;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Step;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Inheritance;
import io.polyband.epoch.Sequencer;
import io.polyband.epoch.Start;
import io.polyband.filter.Statement;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.stage.StageBuilder;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Adds the old timeline's queries, statements and totals to the start of the run. */
public final class OldTimeline extends AbstractStreamOperator<QueryNews>
        implements OneInputStreamOperator<QueryNews, QueryNews> {
    private static final long serialVersionUID = 1L;

    private transient ListState<byte[]> timelineState;
    private transient ListState<byte[]> totalsState;

    public static SingleOutputStreamOperator<QueryNews> add(DataStream<QueryNews> news) {
        return news.transform("upgrade-timeline", news.getType(), new OldTimeline())
                .uid("timeline")
                .forceNonParallel()
                .setBufferTimeout(StageBuilder.AT_ONCE);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        timelineState = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("timeline", bytes));
        totalsState = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("totals", bytes));
    }

    @Override
    public void processElement(StreamRecord<QueryNews> element) throws Exception {
        Start start = element.getValue().start();
        Iterator<byte[]> saved = timelineState.get().iterator();
        if (start == null || !saved.hasNext()) {
            output.collect(element);
            return;
        }
        Totals totals = new OldState(totalsState.get().iterator().next()).totals();
        Inheritance inheritance = inherit(new OldState(saved.next()).timeline(), totals);
        output.collect(new StreamRecord<>(QueryNews.of(new Start(start.run(), start.onlyIds(), inheritance))));
        timelineState.clear();
        totalsState.clear();
    }

    private static Inheritance inherit(OldState.Timeline timeline, Totals totals) {
        List<QueryChange> inForce = new ArrayList<>();
        timeline.fileIds().forEach(id -> inForce.add(QueryChange.remove(id)));
        inForce.addAll(timeline.liveQueries());
        List<Statement> statements = new ArrayList<>(timeline.latest());
        List<QueryChange> pending = new ArrayList<>();
        for (Step step : timeline.pending()) {
            statements.addAll(step.statements());
            pending.addAll(step.changes());
        }
        long fastest = Collections.max(timeline.laneClocks());
        return new Inheritance(
                Collections.min(timeline.laneClocks()),
                new Sequencer.State(fastest, TickClock.NONE),
                inForce,
                pending,
                statements,
                totals);
    }
}
