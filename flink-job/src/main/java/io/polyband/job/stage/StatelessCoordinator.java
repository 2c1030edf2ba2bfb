package io.polyband.job.stage;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.jspecify.annotations.Nullable;

/** An operator's half in the JobManager that only answers or passes on events, and saves nothing. */
public interface StatelessCoordinator extends OperatorCoordinator {

    @Override
    default void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state) {
        state.complete(new byte[0]);
    }

    @Override
    default void start() {}

    @Override
    default void close() {}

    @Override
    default void notifyCheckpointComplete(long checkpoint) {}

    @Override
    default void resetToCheckpoint(long checkpoint, byte @Nullable [] state) {}

    @Override
    default void subtaskReset(int subtask, long checkpoint) {}

    @Override
    default void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {}

    @Override
    default void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {}
}
