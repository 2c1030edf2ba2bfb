package io.polyband.benchmark.speed;

import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.sink.Sinks;
import io.polyband.query.Query;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * What one would write without Polyband: evaluate every query on the latest values each 100 ms of event time, and publish
 * what has moved by its bound. Each reader conflates its ticks, and broadcasts them in batches to the subtasks among which
 * the queries are split. It promises nothing between two evaluations, and saves no state of its own.
 */
final class Conflation {
    private static final long WINDOW_MS = 100;

    /** The longs of one entry in a batch: the window, the item's number, and the bits of its last value there. */
    private static final int STRIDE = 3;

    private static final int BATCH_ENTRIES = 4_096;

    /** By subtask, the event time up to which it has evaluated. Flink is embedded, so the benchmark sees it. */
    private static volatile AtomicLongArray evaluated = new AtomicLongArray(1);

    private Conflation() {}

    /** Adds the job. No partition is read further ahead of the others than {@code drift}, in event time. */
    static void build(StreamExecutionEnvironment env, Config config, Duration drift) {
        evaluated = new AtomicLongArray(env.getParallelism());
        Map<String, Integer> items = new HashMap<>();
        config.queries().stream()
                .flatMap(query -> query.compile().items().stream())
                .forEach(item -> items.putIfAbsent(item, items.size()));
        WatermarkStrategy<Tick> watermarks = WatermarkStrategy.<Tick>forBoundedOutOfOrderness(
                        config.ticks().lateness())
                .withTimestampAssigner((tick, written) -> tick.ts())
                .withIdleness(Duration.ofSeconds(1))
                .withWatermarkAlignment("ticks", drift, Duration.ofMillis(50));
        Peers.ticks(env, config, watermarks, true)
                .transform("conflate", PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO, new Conflate(items))
                .broadcast()
                .transform("evaluate", TypeInformation.of(Outgoing.class), new Evaluate(config.queries(), items))
                .sinkTo(Sinks.atLeastOnce(config, Topic.RESULTS));
    }

    /** The event time up to which the running job has evaluated every query. */
    static long time() {
        AtomicLongArray times = evaluated;
        return IntStream.range(0, times.length()).mapToLong(times::get).min().orElseThrow();
    }

    /** Keeps each item's last tick of each window. An item's ticks come in order, since they share a partition. */
    private static final class Conflate extends AbstractStreamOperator<long[]>
            implements OneInputStreamOperator<Tick, long[]> {
        private static final long serialVersionUID = 1L;

        private final Map<String, Integer> items;
        private final long[] batch = new long[BATCH_ENTRIES * STRIDE];

        /** Where each item's latest entry was put. The place may since have gone to another. */
        private final int[] places;

        private int size;

        Conflate(Map<String, Integer> items) {
            this.items = items;
            places = new int[items.size()];
        }

        @Override
        public void processElement(StreamRecord<Tick> element) {
            Tick tick = element.getValue();
            Integer item = items.get(tick.item());
            if (item == null) {
                return;
            }
            long window = tick.ts() / WINDOW_MS;
            int place = places[item];
            if (place >= size || batch[place] != window || batch[place + 1] != item) {
                if (size == batch.length) {
                    flush();
                }
                place = size;
                size += STRIDE;
                places[item] = place;
                batch[place] = window;
                batch[place + 1] = item;
            }
            batch[place + 2] = Double.doubleToRawLongBits(tick.value());
        }

        @Override
        public void processWatermark(Watermark mark) throws Exception {
            flush();
            super.processWatermark(mark);
        }

        private void flush() {
            output.collect(new StreamRecord<>(Arrays.copyOf(batch, size)));
            size = 0;
        }
    }

    /** Evaluates its share of the queries at the end of each window in which an item has ticked. */
    private static final class Evaluate extends AbstractStreamOperator<Outgoing>
            implements OneInputStreamOperator<long[], Outgoing> {
        private static final long serialVersionUID = 1L;

        /** Entries of one window that lie side by side in a batch. */
        @SuppressWarnings("ArrayRecordComponent") // It is never compared.
        private record Slice(long[] batch, int from, int to) {}

        private final List<Query> all;
        private final Map<String, Integer> items;
        private transient NavigableMap<Long, List<Slice>> windows;
        private transient FlatQueries queries;
        private transient double[] latest;
        private transient int subtask;

        Evaluate(List<Query> all, Map<String, Integer> items) {
            this.all = all;
            this.items = items;
        }

        @Override
        public void open() {
            subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            int subtasks = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
            List<Query> share = IntStream.range(0, all.size())
                    .filter(index -> index % subtasks == subtask)
                    .mapToObj(all::get)
                    .toList();
            queries = new FlatQueries(share, items);
            windows = new TreeMap<>();
            latest = new double[items.size()];
            Arrays.fill(latest, Double.NaN);
        }

        @Override
        public void processElement(StreamRecord<long[]> element) {
            long[] batch = element.getValue();
            for (int from = 0, to = 0; from < batch.length; from = to) {
                while (to < batch.length && batch[to] == batch[from]) {
                    to += STRIDE;
                }
                windows.computeIfAbsent(batch[from], window -> new ArrayList<>(4))
                        .add(new Slice(batch, from, to));
            }
        }

        @Override
        public void processWatermark(Watermark mark) {
            while (!windows.isEmpty() && end(windows.firstKey()) <= mark.getTimestamp()) {
                var window = windows.pollFirstEntry();
                for (Slice slice : window.getValue()) {
                    for (int place = slice.from(); place < slice.to(); place += STRIDE) {
                        latest[(int) slice.batch()[place + 1]] = Double.longBitsToDouble(slice.batch()[place + 2]);
                    }
                }
                long ts = end(window.getKey());
                queries.evaluate(
                        latest,
                        (query, value) -> output.collect(new StreamRecord<>(Peers.result(query.id(), ts, value))));
                evaluated.lazySet(subtask, ts);
            }
        }

        private static long end(long window) {
            return (window + 1) * WINDOW_MS - 1;
        }
    }
}
