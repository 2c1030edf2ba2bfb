package io.polyband.job.stage;

import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.function.SerializableFunction;

/** Makes an operator with one input, and its other half in the JobManager. */
public final class CoordinatedFactory<I, O> extends OperatorFactory<O>
        implements OneInputStreamOperatorFactory<I, O>, CoordinatedOperatorFactory<O> {
    private static final long serialVersionUID = 1L;

    private record Provider(OperatorID id, SerializableFunction<OperatorCoordinator.Context, OperatorCoordinator> maker)
            implements OperatorCoordinator.Provider {
        @Override
        public OperatorID getOperatorId() {
            return id;
        }

        @Override
        public OperatorCoordinator create(OperatorCoordinator.Context context) {
            return maker.apply(context);
        }
    }

    private final SerializableFunction<OperatorCoordinator.Context, OperatorCoordinator> otherHalf;

    public CoordinatedFactory(
            Class<? extends StreamOperator<?>> type,
            SerializableFunction<StreamOperatorParameters<O>, StreamOperator<O>> maker,
            SerializableFunction<OperatorCoordinator.Context, OperatorCoordinator> otherHalf) {
        super(type, maker);
        this.otherHalf = otherHalf;
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String operator, OperatorID id) {
        return new Provider(id, otherHalf);
    }
}
