package io.polyband.job.intake;

import io.polyband.job.wire.Intake;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.source.event.SourceEventWrapper;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Carries a stream's watermark, which is the real clock, back to the {@link Pacemaker} of the source that feeds it. It
 * goes through the JobManager, by the way that Flink provides for an operator to reach a source's enumerator.
 */
public final class ClockFeedback<T> extends AbstractStreamOperatorFactory<T>
        implements OneInputStreamOperatorFactory<T, T>, CoordinatedOperatorFactory<T> {
    private static final long serialVersionUID = 1L;
    private static final long EVERY_MS = 100;

    /** The name under which the source listens. */
    private final String name;

    private ClockFeedback(String name) {
        this.name = name;
    }

    /** Adds an operator with this name, chained to {@code clocked}. */
    public static <T> void connect(
            String name, SingleOutputStreamOperator<T> clocked, DataStreamSource<Intake> source) {
        ((SourceTransformation<?, ?, ?>) source.getTransformation()).setCoordinatorListeningID(name);
        clocked.transform(name, clocked.getType(), new ClockFeedback<>(name))
                .uid(name)
                .setParallelism(clocked.getParallelism())
                .setMaxParallelism(clocked.getTransformation().getMaxParallelism());
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <O extends StreamOperator<T>> O createStreamOperator(StreamOperatorParameters<T> parameters) {
        return (O) new Sender<>(parameters);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
        return Sender.class;
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String operator, OperatorID id) {
        return new ClockRelay.Provider(id, name);
    }

    private static final class Sender<T> extends AbstractStreamOperator<T> implements OneInputStreamOperator<T, T> {
        private static final long serialVersionUID = 1L;

        private final transient OperatorEventGateway jobManager;
        private transient @Nullable Watermark latest;

        Sender(StreamOperatorParameters<T> parameters) {
            super(parameters);
            jobManager = parameters
                    .getOperatorEventDispatcher()
                    .getOperatorEventGateway(parameters.getStreamConfig().getOperatorID());
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
        public void open() {
            getProcessingTimeService().scheduleWithFixedDelay(now -> send(), EVERY_MS, EVERY_MS);
        }

        @Override
        public void processElement(StreamRecord<T> element) {}

        @Override
        public void processWatermark(Watermark mark) {
            latest = mark;
        }

        /** Also while it stands still, as the pacer starts afresh whenever a reader joins. */
        private void send() {
            if (latest != null) {
                jobManager.sendEventToCoordinator(new SourceEventWrapper(new Pacemaker.ClockAt(latest.getTimestamp())));
            }
        }
    }
}
