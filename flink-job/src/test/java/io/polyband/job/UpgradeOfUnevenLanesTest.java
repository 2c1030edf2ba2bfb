package io.polyband.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.clock.TickClock;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Inheritance;
import io.polyband.epoch.Sequencer;
import io.polyband.epoch.Start;
import io.polyband.filter.Statement;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.state.Parts;
import io.polyband.job.upgrade.OldFilter;
import io.polyband.lane.Lanes;
import io.polyband.lane.SavedLane;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.function.ThrowingConsumer;
import org.junit.jupiter.api.Test;

/** State of format 1 in which one lane's clock was ahead. A real job leaves such state only by chance, so it is written here. */
class UpgradeOfUnevenLanesTest {
    private static final Query SUM = Query.of("sum", "slow + fast", Bound.absolute(0.1));

    @Test
    void theTimeBetweenTheSlowestLaneAndTheFastestIsPublishedWhole() throws Exception {
        // The timeline has published up to 10, and holds what the fast lane has said up to 30.
        Inheritance timeline = new Inheritance(
                10,
                new Sequencer.State(30, TickClock.NONE),
                List.of(QueryChange.remove("sum"), QueryChange.remove("dropped")),
                List.of(),
                List.of(statement("slow", 5, 1), statement("fast", 5, 10), statement("fast", 25, 20)),
                Totals.ZERO);
        List<Result> results = new ArrayList<>();
        try (var old = new KeyedOneInputStreamOperatorTestHarness<Integer, QueryNews, QueryNews>(
                        new OldFilter(ConfigFile.parse("queries: []", List.of()).ticks(), Lanes.DEFAULT),
                        news -> 0,
                        Types.INT,
                        128,
                        1,
                        0);
                Chain chain = new Chain(3, List.of(SUM), null, results::add)) {
            old.open();
            writeOldState(old.getOperator());
            old.processElement(QueryNews.of(new Start(Chain.RUN, null, timeline)), 0);
            for (StreamRecord<SavedLane> lane : old.getSideOutput(OldFilter.LANES)) {
                chain.inherit(lane.getValue());
            }
            chain.start(old.extractOutputValues().get(0).start().inheritance());
            chain.ticks(50);
        }

        assertThat(results)
                .filteredOn(result -> result.query().equals("sum"))
                .extracting(Result::ts, Result::value)
                .containsExactly(tuple(11L, 11.0), tuple(20L, 12.0), tuple(25L, 22.0), tuple(40L, 23.0));
        assertThat(results)
                .filteredOn(result -> result.query().equals("dropped"))
                .extracting(Result::ts, Result::status)
                .containsExactly(tuple(11L, Result.Status.REMOVED));
    }

    private static void writeOldState(AbstractStreamOperator<?> operator) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        ValueState<byte[]> times = operator.getKeyedStateStore().getState(new ValueStateDescriptor<>("lane", bytes));
        MapState<String, byte[]> items = operator.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("items", StringSerializer.INSTANCE, bytes));
        LaneKeys keys = new LaneKeys(Lanes.FIRST);
        for (int lane : Lanes.FIRST.all().toArray()) {
            operator.setCurrentKey(keys.of(lane));
            boolean fast = lane == Lanes.FIRST.of("fast");
            times.update(formatOne(out -> writeLongs(out, fast ? 30 : 10, 40, TickClock.NONE)));
            if (fast) {
                items.put("fast", item("fast", 25, 20));
            } else if (lane == Lanes.FIRST.of("slow")) {
                items.put(
                        "slow",
                        item(
                                "slow",
                                5,
                                1,
                                20,
                                Double.doubleToLongBits(2),
                                0,
                                0,
                                0,
                                40,
                                Double.doubleToLongBits(3),
                                0,
                                0,
                                0));
            }
        }
    }

    private static byte[] item(String name, long ts, double value, long... waiting) throws IOException {
        return formatOne(out -> {
            Parts.writeText(name, out);
            out.writeLong(ts);
            out.writeInt(0);
            out.writeDouble(value);
            out.writeDouble(Double.NaN);
            out.writeLong(0);
            out.writeInt(waiting.length);
            writeLongs(out, waiting);
        });
    }

    private static byte[] formatOne(ThrowingConsumer<DataOutput, IOException> writer) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        out.writeByte(1);
        writer.accept(out);
        return out.getCopyOfBuffer();
    }

    private static void writeLongs(DataOutput out, long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    private static Statement statement(String item, long ts, double value) {
        return new Statement(item, ts, Statement.Kind.REFRESH, value, 0, false, 1);
    }
}
