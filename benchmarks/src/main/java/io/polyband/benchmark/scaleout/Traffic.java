package io.polyband.benchmark.scaleout;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Counts what reaches each subtask of an embedded job. Flink's own metrics take a batch for one record and leave out
 * watermarks, so every edge of the job's graph gets a tap beside its sender, which asks the edge's own partitioner where
 * each record goes. A source is charged with what it emits.
 */
final class Traffic {
    /** What has reached one subtask. Control is notes of progress, and each watermark on each channel. */
    record Load(LongAdder data, LongAdder control) {
        long total() {
            return data.sum() + control.sum();
        }
    }

    /** An operator, the id under which its state is saved, and the load of each subtask. */
    record Operator(String name, String uid, List<Load> subtasks) {}

    /** By node of the graph. Flink is embedded, so the taps share this with the benchmark. */
    private static final Map<Integer, Operator> OPERATORS = new ConcurrentHashMap<>();

    private Traffic() {}

    /** Taps the job that has been laid out in an environment. */
    static void tap(StreamExecutionEnvironment env) {
        Map<Integer, Transformation<?>> senders = new HashMap<>();
        env.getTransformations().stream()
                .flatMap(last -> last.getTransitivePredecessors().stream())
                .forEach(transformation -> senders.put(transformation.getId(), transformation));
        StreamGraph graph = env.getStreamGraph(false);
        OPERATORS.clear();
        for (StreamNode node : graph.getStreamNodes()) {
            List<Load> loads = Stream.generate(() -> new Load(new LongAdder(), new LongAdder()))
                    .limit(node.getParallelism())
                    .toList();
            OPERATORS.put(node.getId(), new Operator(node.getOperatorName(), node.getTransformationUID(), loads));
        }
        for (StreamNode node : graph.getStreamNodes()) {
            Transformation<?> sender = senders.get(node.getId());
            // Only a sink's writer has none. What it hands its committer is a note for each checkpoint.
            if (sender != null) {
                node.getOutEdges()
                        .forEach(edge -> add(env, sender, edge, new Tap(edge.getTargetId(), edge.getPartitioner())));
                if (node.getInEdges().isEmpty()) {
                    add(env, sender, node.getOutEdges().get(0), new Tap(node.getId(), new ForwardPartitioner<>()));
                }
            }
        }
    }

    /** The operators of the job last tapped, in the order in which they were laid out. */
    static List<Operator> operators() {
        return List.copyOf(new TreeMap<>(OPERATORS).values());
    }

    @SuppressWarnings("unchecked") // A tap takes any record.
    private static void add(StreamExecutionEnvironment env, Transformation<?> sender, StreamEdge edge, Tap tap) {
        Transformation<?> sent =
                edge.getOutputTag() == null ? sender : new SideOutputTransformation<>(sender, edge.getOutputTag());
        Transformation<Void> added = new DataStream<>(env, (Transformation<Object>) sent)
                .forward()
                .transform("tap", Types.VOID, tap)
                .uid("tap-" + env.getTransformations().size())
                .setParallelism(sender.getParallelism())
                .getTransformation();
        if (sender.getMaxParallelism() > 0) {
            added.setMaxParallelism(sender.getMaxParallelism());
        }
    }

    private static final class Tap extends AbstractStreamOperator<Void>
            implements OneInputStreamOperator<Object, Void> {
        private static final long serialVersionUID = 1L;

        private final int receiver;
        private final StreamPartitioner<Object> partitioner;
        private transient Contents contents;
        private transient SerializationDelegate<StreamRecord<Object>> envelope;

        /** The subtasks to which this sender has a channel. */
        private transient List<Load> channels;

        @SuppressWarnings("unchecked") // It is given only its own edge's records.
        Tap(int receiver, StreamPartitioner<?> partitioner) {
            this.receiver = receiver;
            this.partitioner = (StreamPartitioner<Object>) partitioner;
        }

        @Override
        @SuppressWarnings("NullAway") // The envelope is never serialized.
        public void open() {
            List<Load> all = Objects.requireNonNull(OPERATORS.get(receiver)).subtasks();
            int own = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            channels = partitioner instanceof ForwardPartitioner ? List.of(all.get(own)) : all;
            partitioner.setup(channels.size());
            contents = new Contents();
            envelope = new SerializationDelegate<>(null);
        }

        @Override
        public void processElement(StreamRecord<Object> element) {
            envelope.setInstance(element);
            long data = contents.data(element.getValue());
            for (Load load :
                    partitioner.isBroadcast() ? channels : List.of(channels.get(partitioner.selectChannel(envelope)))) {
                load.data().add(data);
                load.control().add(Contents.control(element.getValue()));
            }
        }

        @Override
        public void processWatermark(Watermark mark) {
            channels.forEach(load -> load.control().increment());
        }
    }
}
