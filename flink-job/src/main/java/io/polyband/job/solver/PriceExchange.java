package io.polyband.job.solver;

import io.polyband.band.PriceBoard;
import io.polyband.band.Quote;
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

    /**
     * A shard's quotes, and in the answer those of the others.
     *
     * @param opening whether these are the first of a solve. The other shards then get an invitation: this with no quotes.
     */
    record Prices(int shard, Map<String, Quote> quotes, boolean opening) implements OperatorEvent {
        @Override
        public boolean isLossTolerant() {
            return true;
        }
    }

    private final Map<Integer, SubtaskGateway> solvers = new HashMap<>();
    private PriceBoard board = new PriceBoard();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A solver that gets no answer goes on alone.
    public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
        SubtaskGateway solver = solvers.get(subtask);
        if (solver != null && event instanceof Prices own) {
            board.post(own.shard(), own.quotes());
            solver.sendEvent(new Prices(own.shard(), board.answer(own.shard()), false));
            if (own.opening()) {
                solvers.values().forEach(other -> other.sendEvent(new Prices(own.shard(), Map.of(), true)));
            }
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
