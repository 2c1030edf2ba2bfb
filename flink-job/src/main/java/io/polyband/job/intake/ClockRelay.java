package io.polyband.job.intake;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinatorStore;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The JobManager's half of a {@link ClockFeedback}: it hands each event to the source that listens. It has no state. */
record ClockRelay(CoordinatorStore sources, String name) implements OperatorCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(ClockRelay.class);

    record Provider(OperatorID id, String name) implements OperatorCoordinator.Provider {
        @Override
        public OperatorID getOperatorId() {
            return id;
        }

        @Override
        public OperatorCoordinator create(Context context) {
            return new ClockRelay(context.getCoordinatorStore(), name);
        }
    }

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

    @Override
    public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state) {
        state.complete(new byte[0]);
    }

    @Override
    public void start() {}

    @Override
    public void close() {}

    @Override
    public void notifyCheckpointComplete(long checkpoint) {}

    @Override
    public void resetToCheckpoint(long checkpoint, byte @Nullable [] state) {}

    @Override
    public void subtaskReset(int subtask, long checkpoint) {}

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {}

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {}
}
