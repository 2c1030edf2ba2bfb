package io.polyband.job.stage;

import io.polyband.lane.Lanes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.MultipleInputTransformation;

/** Connects a {@link Stage}. Its name is also its id, by which savepoints are matched: never change one. */
public final class StageBuilder<O> {
    /** Stages write a few records for each epoch, which wait for nothing and need no thread to flush them. */
    public static final long AT_ONCE = 0;

    private final String name;
    private final TypeInformation<O> output;
    private final OperatorFactory<O> factory;
    private final List<DataStream<?>> inputs = new ArrayList<>();

    public StageBuilder(String name, Class<O> output, OperatorFactory<O> factory) {
        this.name = name;
        this.output = TypeInformation.of(output);
        this.factory = factory;
    }

    /** Adds the next input. */
    public StageBuilder<O> from(DataStream<?> input) {
        inputs.add(input);
        return this;
    }

    /** Adds the next input, whose records go to the subtask that has their lane. */
    public <T> StageBuilder<O> byLane(DataStream<T> input, Lanes lanes, KeySelector<T, Integer> lane) {
        return from(input.partitionCustom(lanes::subtask, new Numbered<>(lane)));
    }

    /** Adds the next input, whose records go to the subtask that has their shard. */
    public <T> StageBuilder<O> byShard(DataStream<T> input, KeySelector<T, Integer> shard) {
        return from(input.partitionCustom((number, subtasks) -> number % subtasks, new Numbered<>(shard)));
    }

    /** Adds a stage without keyed state. */
    public SingleOutputStreamOperator<O> build() {
        var stage = new MultipleInputTransformation<>(name, factory, output, env().getParallelism(), false);
        inputs.forEach(input -> stage.addInput(input.getTransformation()));
        return new MultipleConnectedStreams(env()).transform(stage).uid(name).setBufferTimeout(AT_ONCE);
    }

    /** Adds a stage whose key groups are these lanes. It sets its keys itself, by {@link LaneKeys}. */
    @SuppressWarnings("NullAway") // An input may go without a key selector.
    public SingleOutputStreamOperator<O> buildKeyed(String id, Lanes lanes) {
        int parallelism = Math.min(env().getParallelism(), lanes.count());
        var stage = new KeyedMultipleInputTransformation<>(name, factory, output, parallelism, false, Types.INT);
        inputs.forEach(input -> stage.addInput(input.getTransformation(), null));
        return new MultipleConnectedStreams(env())
                .transform(stage)
                .uid(id)
                .setMaxParallelism(lanes.count())
                .setBufferTimeout(AT_ONCE);
    }

    private StreamExecutionEnvironment env() {
        return inputs.get(0).getExecutionEnvironment();
    }

    /** Tells Flink the type of a key, which it cannot see in a lambda. */
    private static final class Numbered<T> implements KeySelector<T, Integer> {
        private static final long serialVersionUID = 1L;

        private final KeySelector<T, Integer> number;

        Numbered(KeySelector<T, Integer> number) {
            this.number = number;
        }

        @Override
        public Integer getKey(T record) throws Exception {
            return number.getKey(record);
        }
    }
}
