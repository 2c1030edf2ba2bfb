package io.polyband.job.view;

import io.polyband.config.view.ViewSettings;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.EventBatch;
import io.polyband.job.intake.Hold;
import io.polyband.job.sink.Outgoing;
import io.polyband.lane.Lanes;
import io.polyband.view.join.EventTally;
import io.polyband.view.join.Joiner;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.join.Word;
import io.polyband.view.local.Replica;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.window.HeapCache;
import io.polyband.view.window.SlidingWindows;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Joins a view's events with their fields, in parallel. Flink's key is the lane. Each subtask has a copy of the fields of its
 * own keys, which the evaluation keeps up to date. Its watermark says that a window's events have gone out and been tallied.
 */
final class JoinOperator extends AbstractStreamOperator<Outgoing>
        implements TwoInputStreamOperator<EventBatch, Word, Outgoing> {
    static final OutputTag<EventTally> TALLIES = new OutputTag<>("tallies", TypeInformation.of(EventTally.class));

    private static final long serialVersionUID = 1L;

    private static final long HEAP_BYTES = 32 << 20;
    private static final long STEP_MILLIS = 20;

    /** The source forgets its holds when a reader joins, so they are repeated. */
    private static final long HOLD_AGAIN_MILLIS = 500;

    private final ViewSettings settings;

    private transient SlidingWindows windows;
    private transient EnrichedJson records;
    private transient EventJson json;
    private transient MapState<String, byte[]> replicas;
    private transient HeapCache<String, Optional<EventJson.Prepared>> prepared;
    private transient LaneList<KeyedEvent> waiting;
    private transient Joiner<EventJson.Prepared> joiner;
    private transient Tallies tallies;
    private transient Counter bareEvents;
    private transient long closedUpTo;
    private transient long talliedUpTo;
    private transient boolean holding;
    private transient long heldAt;

    JoinOperator(ViewSettings settings) {
        this.settings = settings;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        ViewSpec spec = ViewParts.spec(settings);
        windows = spec.windows();
        records = new EnrichedJson(settings.id(), spec);
        json = new EventJson(settings.id(), records, settings.merges());
        replicas = context.getKeyedStateStore().getMapState(Stored.map("replicas", StringSerializer.INSTANCE));
        waiting = new LaneList<>(this, context, "waiting", Stored.EVENT);
        prepared = new HeapCache<>(HEAP_BYTES);
        tallies = new Tallies(windows);
        joiner = new Joiner<>(new Host(), windows, ViewParts.waitMillis(settings));
        waiting.restore(event -> joiner.restore(event, now()));
        closedUpTo = Long.MIN_VALUE;
        talliedUpTo = Long.MIN_VALUE;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() throws Exception {
        super.open();
        MetricGroup metrics = ViewMetrics.group(getMetricGroup(), settings.id());
        bareEvents = metrics.counter("eventsWithoutFields");
        metrics.gauge("waitingEvents", joiner::waitingEvents);
        getProcessingTimeService().scheduleWithFixedDelay(time -> step(), STEP_MILLIS, STEP_MILLIS);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        sendTallies();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        for (KeyedEvent event : joiner.waiting()) {
            waiting.add(event.key(), event);
        }
        waiting.save();
    }

    @Override
    public void processElement1(StreamRecord<EventBatch> element) throws IOException {
        long now = now();
        for (KeyedEvent event : element.getValue().unpack()) {
            joiner.take(event, element.getValue().turn(), now);
        }
        hold(now);
    }

    @Override
    public void processElement2(StreamRecord<Word> element) {
        joiner.hear(element.getValue(), now());
    }

    @Override
    public void processWatermark1(Watermark mark) {
        closedUpTo = mark.getTimestamp();
    }

    @Override
    public void processWatermark2(Watermark mark) {}

    private void step() {
        joiner.advance(now());
        hold(now());
        // Late events do not count, or a steady stream of them would hold up every closing record.
        long complete = Math.min(closedUpTo, joiner.firstWaitingWindowAfter(talliedUpTo + 1) - windows.slide() - 1);
        if (complete > talliedUpTo) {
            sendTallies();
            talliedUpTo = complete;
            output.emitWatermark(new Watermark(complete));
        }
    }

    private void hold(long now) {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        boolean crowded = joiner.isCrowded(task.getNumberOfParallelSubtasks());
        if (crowded != holding || (holding && Math.abs(now - heldAt) >= HOLD_AGAIN_MILLIS)) {
            holding = crowded;
            heldAt = now;
            output.collect(ClockFeedback.HOLDS, new StreamRecord<>(new Hold(task.getIndexOfThisSubtask(), holding)));
        }
    }

    private void sendTallies() {
        tallies.flush(tally -> output.collect(TALLIES, new StreamRecord<>(tally)));
    }

    @Override
    public void finish() {
        joiner.drain();
        sendTallies();
    }

    private static long now() {
        return System.currentTimeMillis();
    }

    private final class Host implements Joiner.Host<EventJson.Prepared> {
        @Override
        public EventJson.@Nullable Prepared fields(String key) {
            Optional<EventJson.Prepared> known = prepared.get(key);
            if (known == null) {
                known = Stored.unchecked(() -> Optional.ofNullable(of(key).get(key)))
                        .map(stored -> json.prepare(key, Stored.REPLICA.decode(stored)));
                prepared.put(key, known, known.map(this::size).orElse(200L + key.length()));
            }
            return known.orElse(null);
        }

        @Override
        public long size(EventJson.Prepared fields) {
            return Stored.heapBytes(fields.between())
                    + 2L * fields.before().length
                    + 100L * fields.members().size();
        }

        @Override
        public void store(String key, Replica replica) {
            prepared.remove(key);
            Stored.REPLICA.table(of(key)).put(key, replica);
        }

        @Override
        public void remove(String key) {
            prepared.remove(key);
            Stored.REPLICA.table(of(key)).remove(key);
        }

        @Override
        public void clear(int lane) {
            prepared.clear();
            setCurrentKey(LaneList.keyOf(lane));
            replicas.clear();
        }

        private MapState<String, byte[]> of(String key) {
            setCurrentKey(LaneList.keyOf(Lanes.FIRST.of(key)));
            return replicas;
        }

        @Override
        public void send(KeyedEvent event, EventJson.Prepared fields) {
            double confidence = fields.replica().confidenceAt(event.ts(), windows);
            byte[] record = json.write(event, fields, confidence);
            if (record == null) {
                sendBare(event, "the fields do not fit", 0);
            } else {
                send(event, record, 0, confidence);
            }
        }

        @Override
        public void sendBare(KeyedEvent event, String reason, double confidence) {
            bareEvents.inc();
            send(event, settings.merges() ? event.json() : records.event(event, reason), 1, confidence);
        }

        private void send(KeyedEvent event, byte[] record, int missing, double confidence) {
            // An event whose windows have all been tallied counts in the next.
            boolean late = event.ts() <= talliedUpTo && windows.exitOf(event.ts()) - windows.slide() - 1 <= talliedUpTo;
            tallies.add(late ? talliedUpTo + 1 : event.ts(), missing, confidence);
            output.collect(new StreamRecord<>(new Outgoing(event.key(), record)));
        }
    }
}
