package io.polyband.job.intake;

import io.polyband.clock.Pacing;
import io.polyband.job.stage.CoordinatedFactory;
import io.polyband.job.stage.StatelessCoordinator;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.runtime.operators.coordination.CoordinatorStore;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.source.event.SourceEventWrapper;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.SerializableFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries the clock's {@link Pacing}, or a {@link Hold}, back to the {@link Pacemaker} of a source. It goes through the
 * JobManager, by the way that Flink provides for an operator to reach a source's enumerator.
 */
public final class ClockFeedback<T> extends AbstractStreamOperator<Void> implements OneInputStreamOperator<T, Void> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(ClockFeedback.class);

    public static final OutputTag<Pacing> PACING = new OutputTag<>("pacing", TypeInformation.of(Pacing.class));

    public static final OutputTag<Hold> HOLDS = new OutputTag<>("holds", TypeInformation.of(Hold.class));

    /** How often a clock should be fed back, also while it stands still. */
    public static final long EVERY_MS = 40;

    private final transient OperatorEventGateway jobManager;

    private final transient Function<T, SourceEvent> asEvent;

    private ClockFeedback(StreamOperatorParameters<Void> parameters, Function<T, SourceEvent> asEvent) {
        super(parameters);
        this.asEvent = asEvent;
        jobManager = parameters
                .getOperatorEventDispatcher()
                .getOperatorEventGateway(parameters.getStreamConfig().getOperatorID());
    }

    /** Adds an operator with this name, chained to one that has the side output {@link #PACING}. */
    public static void connect(String name, SingleOutputStreamOperator<?> clocked, DataStreamSource<Fetch> source) {
        ((SourceTransformation<?, ?, ?>) source.getTransformation()).setCoordinatorListeningID(name);
        attach(name, name, clocked, PACING, pacing -> new Pacemaker.Paced(pacing, false));
    }

    /** The same for the side output {@link #HOLDS}, to the source that the clock's feedback of this name leads to. */
    public static void connectHolds(String name, SingleOutputStreamOperator<?> holding, String clockFeedback) {
        attach(name, clockFeedback, holding, HOLDS, hold -> hold);
    }

    private static <T> void attach(
            String name,
            String listener,
            SingleOutputStreamOperator<?> from,
            OutputTag<T> tag,
            SerializableFunction<T, SourceEvent> asEvent) {
        from.getSideOutput(tag)
                .transform(
                        name,
                        Types.VOID,
                        new CoordinatedFactory<T, Void>(
                                type(),
                                parameters -> new ClockFeedback<>(parameters, asEvent),
                                context -> new Relay(context.getCoordinatorStore(), listener)))
                .uid(name)
                .setParallelism(from.getParallelism())
                .setMaxParallelism(from.getTransformation().getMaxParallelism());
    }

    @SuppressWarnings("unchecked") // A class literal cannot name its type's argument.
    private static Class<? extends StreamOperator<?>> type() {
        return (Class<? extends StreamOperator<?>>) (Class<?>) ClockFeedback.class;
    }

    @Override
    public void processElement(StreamRecord<T> element) {
        jobManager.sendEventToCoordinator(new SourceEventWrapper(asEvent.apply(element.getValue())));
    }

    /** The JobManager's half, which hands each event to the source that listens under a name. */
    private record Relay(CoordinatorStore sources, String name) implements StatelessCoordinator {
        @Override
        public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) throws Exception {
            try {
                if (sources.get(name) instanceof OperatorCoordinator source) {
                    source.handleEventFromOperator(0, 0, event);
                }
            } catch (RejectedExecutionException e) {
                LOG.debug("The source is being restored, and will hear the next event", e);
            }
        }
    }
}
