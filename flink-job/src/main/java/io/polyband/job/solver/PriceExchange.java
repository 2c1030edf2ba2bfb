package io.polyband.job.solver;

import io.polyband.band.PriceBoard;
import io.polyband.job.stage.StatelessCoordinator;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/**
 * The solvers' half in the JobManager, where they tell each other their prices. A Flink job has no cycles, and on the
 * bands topic prices would cost the sources bytes. Items that one shard alone reads never come here.
 */
final class PriceExchange implements StatelessCoordinator {

    /** A shard's own prices, and in the answer those of the others. */
    record Prices(int shard, Map<String, Double> prices) implements OperatorEvent {
        @Override
        public boolean isLossTolerant() {
            return true;
        }
    }

    private final Map<Integer, SubtaskGateway> solvers = new HashMap<>();
    private PriceBoard board = new PriceBoard();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The next exchange makes up for a lost answer.
    public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
        SubtaskGateway solver = solvers.get(subtask);
        if (solver != null && event instanceof Prices own) {
            solver.sendEvent(new Prices(own.shard(), board.exchange(own.shard(), own.prices())));
        }
    }

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
        solvers.put(subtask, gateway);
    }

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {
        solvers.remove(subtask);
        board = new PriceBoard();
    }
}
