package io.polyband.job.stage;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.function.SerializableFunction;

/** Makes an operator from its task's parameters. */
public class OperatorFactory<O> extends AbstractStreamOperatorFactory<O> {
    private static final long serialVersionUID = 1L;

    private final Class<? extends StreamOperator<?>> type;
    private final SerializableFunction<StreamOperatorParameters<O>, StreamOperator<O>> maker;

    public OperatorFactory(
            Class<? extends StreamOperator<?>> type,
            SerializableFunction<StreamOperatorParameters<O>, StreamOperator<O>> maker) {
        this.type = type;
        this.maker = maker;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public final <T extends StreamOperator<O>> T createStreamOperator(StreamOperatorParameters<O> parameters) {
        return (T) maker.apply(parameters);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public final Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
        return type;
    }
}
