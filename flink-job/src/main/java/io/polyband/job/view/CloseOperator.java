package io.polyband.job.view;

import io.polyband.config.view.ViewSettings;
import io.polyband.job.sink.Outgoing;
import io.polyband.view.join.EventTally;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.window.SlidingWindows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Under {@code emit: events}, writes each evaluation's closing record once the window's events have gone out, and describes those. */
final class CloseOperator extends AbstractStreamOperator<Outgoing>
        implements TwoInputStreamOperator<Closing, EventTally, Outgoing> {
    private static final long serialVersionUID = 1L;

    private final ViewSettings settings;

    private transient SlidingWindows windows;
    private transient EnrichedJson json;
    private transient ViewMetrics measures;
    private transient ListState<byte[]> savedDrafts;
    private transient ListState<byte[]> savedPanes;
    private transient Deque<Closing> drafts;
    private transient NavigableMap<Long, EventTally> panes;
    private transient long talliedUpTo;

    CloseOperator(ViewSettings settings) {
        this.settings = settings;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        ViewSpec spec = ViewParts.spec(settings);
        windows = spec.windows();
        json = new EnrichedJson(settings.id(), spec);
        measures = new ViewMetrics(getMetricGroup(), settings.id());
        savedDrafts = context.getOperatorStateStore().getListState(Stored.list("drafts"));
        savedPanes = context.getOperatorStateStore().getListState(Stored.list("panes"));
        drafts = new ArrayDeque<>();
        panes = new TreeMap<>();
        savedDrafts.get().forEach(draft -> drafts.add(Stored.CLOSING.decode(draft)));
        savedPanes.get().forEach(pane -> add(Stored.TALLY.decode(pane)));
        talliedUpTo = Long.MIN_VALUE;
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        savedDrafts.clear();
        for (Closing draft : drafts) {
            savedDrafts.add(Stored.CLOSING.encode(draft));
        }
        savedPanes.clear();
        for (EventTally pane : panes.values()) {
            savedPanes.add(Stored.TALLY.encode(pane));
        }
    }

    @Override
    public void processElement1(StreamRecord<Closing> element) {
        drafts.add(element.getValue());
        write();
    }

    @Override
    public void processElement2(StreamRecord<EventTally> element) {
        add(element.getValue());
    }

    private void add(EventTally tally) {
        panes.merge(tally.pane(), tally, EventTally::plus);
    }

    @Override
    public void processWatermark1(Watermark mark) {}

    @Override
    public void processWatermark2(Watermark mark) {
        talliedUpTo = mark.getTimestamp();
        write();
    }

    @Override
    public void finish() {
        talliedUpTo = Long.MAX_VALUE;
        write();
    }

    private void write() {
        String hint = settings.onMiss() == null
                ? "some events came before their key's first look-up; with on-miss they would wait for it"
                : "some events went out without fields";
        while (!drafts.isEmpty() && drafts.element().windowEnd() - 1 <= talliedUpTo) {
            Closing draft = drafts.remove();
            panes.headMap(draft.windowEnd() - windows.size()).clear();
            EventTally out = panes.headMap(draft.windowEnd()).values().stream()
                    .reduce(new EventTally(0, 0, 0, 0), EventTally::plus);
            Closing closing = draft.describing(
                    out,
                    draft.notFound() > 0 && settings.onMiss() != null
                            ? "the service does not know some of the keys"
                            : hint);
            output.collect(new StreamRecord<>(new Outgoing(settings.id(), json.end(closing))));
            measures.evaluated(closing, System.currentTimeMillis());
        }
    }
}
