package io.polyband.job.hint;

import io.polyband.item.Hint;
import io.polyband.item.Hinter;
import io.polyband.item.ItemState;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Hosts the {@link Hinter}. A slip's right name may be in any lane, so one subtask hears of each item, once in a run. It saves nothing. */
public final class HintOperator extends Stage<Hints> {
    private static final long SEARCH_MS = 500;

    private final Hinter hinter = new Hinter();

    private HintOperator(StreamOperatorParameters<Hints> parameters) {
        super(parameters);
        input(hinter::accept);
    }

    public static DataStream<Hints> add(DataStream<ItemState> news) {
        return new StageBuilder<>(
                        "hints", Hints.class, new OperatorFactory<Hints>(HintOperator.class, HintOperator::new))
                .from(news.global())
                .build()
                .forceNonParallel();
    }

    @Override
    public void open() {
        every(SEARCH_MS, () -> {
            List<Hint> changed = hinter.search();
            if (!changed.isEmpty()) {
                output.collect(new StreamRecord<>(new Hints(changed)));
            }
        });
    }
}
