package io.polyband.job.stage;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Keeps the epochs off the network, so that a stage which needs none costs nothing while it has no records. */
public final class WithoutEpochs<T> extends AbstractStreamOperator<T> implements OneInputStreamOperator<T, T> {
    private static final long serialVersionUID = 1L;

    /** A stage's side output without its epochs. It is chained to the stage, for which it needs the same maximum parallelism. */
    public static <T> DataStream<T> of(SingleOutputStreamOperator<?> stage, OutputTag<T> tag) {
        SingleOutputStreamOperator<T> records = stage.getSideOutput(tag)
                .transform(tag.getId(), tag.getTypeInfo(), new WithoutEpochs<T>())
                .uid(tag.getId())
                .setParallelism(stage.getParallelism());
        int most = stage.getTransformation().getMaxParallelism();
        return most > 0 ? records.setMaxParallelism(most) : records;
    }

    @Override
    public void processElement(StreamRecord<T> element) {
        output.collect(element);
    }

    @Override
    public void processWatermark(Watermark mark) {}
}
