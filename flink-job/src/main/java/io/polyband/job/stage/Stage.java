package io.polyband.job.stage;

import io.polyband.lane.Lanes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractInput;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * An operator with one input for each kind of record. Between stages, a record's timestamp is the number of its epoch, and
 * a watermark says that all epochs up to it are complete. A subclass declares its inputs in its constructor, in the order
 * in which {@link StageBuilder} connects them.
 */
public abstract class Stage<O> extends AbstractStreamOperatorV2<O> implements MultipleInputStreamOperator<O> {

    /** Takes a record of an epoch. */
    protected interface EpochConsumer<T> {
        void accept(long epoch, T record) throws Exception;
    }

    @SuppressWarnings("rawtypes") // Flink's signature.
    private final List<Input> inputs = new ArrayList<>();

    /** The watermark of each input that has epochs. */
    private final List<Long> watermarks = new ArrayList<>();

    private long completed = Long.MIN_VALUE;

    protected Stage(StreamOperatorParameters<O> parameters) {
        super(parameters, parameters.getStreamConfig().getNumberOfNetworkInputs());
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public final List<Input> getInputs() {
        return inputs;
    }

    /** Hears that every input with epochs has brought all records up to this one. */
    protected void complete(long epoch) {}

    /** Declares an input whose records belong to no epoch. */
    protected final <T> void input(ThrowingConsumer<T, Exception> records) {
        this.<T>input((epoch, record) -> records.accept(record), watermark -> {});
    }

    /** Declares an input for which an epoch waits. */
    protected final <T> void epochInput(EpochConsumer<T> records) {
        int index = watermarks.size();
        watermarks.add(Long.MIN_VALUE);
        input(records, watermark -> {
            watermarks.set(index, watermark);
            long least = Collections.min(watermarks);
            if (least > completed) {
                completed = least;
                complete(least);
            }
        });
    }

    /** Declares an input whose watermarks mean something of their own. */
    protected final <T> void input(EpochConsumer<T> records, LongConsumer epochs) {
        inputs.add(new AbstractInput<T, O>(this, inputs.size() + 1) {
            @Override
            public void processElement(StreamRecord<T> element) throws Exception {
                records.accept(element.getTimestamp(), element.getValue());
            }

            @Override
            public void processWatermark(Watermark mark) {
                epochs.accept(mark.getTimestamp());
            }
        });
    }

    protected final void emit(long epoch, O record) {
        output.collect(new StreamRecord<>(record, epoch));
    }

    protected final <T> void emit(OutputTag<T> tag, long epoch, T record) {
        output.collect(tag, new StreamRecord<>(record, epoch));
    }

    /** Tells all later stages that this subtask has sent all records up to an epoch. */
    protected final void emitComplete(long epoch) {
        output.emitWatermark(new Watermark(epoch));
    }

    protected final long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    protected final void every(long millis, Runnable action) {
        getProcessingTimeService().scheduleWithFixedDelay(now -> action.run(), millis, millis);
    }

    protected final MetricGroup ownMetrics() {
        return getMetricGroup().addGroup("polyband");
    }

    /** Writes the entries that have changed under one key to its state, and removes those that have gone. */
    protected final <T> void save(
            int key,
            MapState<String, byte[]> state,
            BiConsumer<Consumer<String>, Consumer<T>> changes,
            Function<T, String> name,
            Function<T, byte[]> format)
            throws Exception {
        List<String> gone = new ArrayList<>();
        List<T> changed = new ArrayList<>();
        changes.accept(gone::add, changed::add);
        setCurrentKey(key);
        for (String entry : gone) {
            state.remove(entry);
        }
        for (T entry : changed) {
            state.put(name.apply(entry), format.apply(entry));
        }
    }

    /** Whether a lane is this subtask's. */
    protected final boolean has(Lanes lanes, int lane) {
        return lanes.subtask(lane, task().getNumberOfParallelSubtasks()) == task().getIndexOfThisSubtask();
    }

    protected final TaskInfo task() {
        return getRuntimeContext().getTaskInfo();
    }
}
