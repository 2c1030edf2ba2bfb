package io.polyband.job.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.family.RowChange;
import io.polyband.job.intake.RawRecord;
import io.polyband.job.intake.SetAside;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.Lanes;
import io.polyband.query.Query;
import io.polyband.source.RowDecoder;
import io.polyband.table.TableLane;
import io.polyband.table.TableRow;
import io.polyband.table.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Hosts the {@link Tables}. A row belongs to the lane of its key. Rows live on the heap, and those that changed are
 * written to keyed state at each checkpoint. The first subtask also polls the databases.
 */
public final class TablesOperator extends Stage<LaneRow> {
    private final Config job;
    private final Lanes lanes;
    private final LaneKeys keys;
    private final EpochQueue<Briefing> briefings = new EpochQueue<>();
    private final EpochQueue<NumberedRow> records = new EpochQueue<>();
    private final List<Poller> pollers = new ArrayList<>();
    private MapState<String, byte[]> rowState;
    private ValueState<byte[]> waitingState;
    private Tables tables;
    private Counter deadLetters;
    private boolean filesLoaded;
    private long epoch;

    /** The stage's inputs. */
    public record Inputs(
            DataStream<Briefing> briefings, DataStream<NumberedRow> forOneLane, DataStream<NumberedRow> forAllLanes) {}

    private TablesOperator(StreamOperatorParameters<LaneRow> parameters, Config config, Lanes lanes) {
        super(parameters);
        job = config;
        this.lanes = lanes;
        keys = new LaneKeys(lanes);
        this.<Briefing>epochInput(briefings::add);
        this.<NumberedRow>epochInput(records::add);
        this.<NumberedRow>epochInput(records::add);
    }

    public static SingleOutputStreamOperator<LaneRow> add(Config config, Lanes lanes, Inputs from) {
        Config own = config.withQueries(
                config.queries().stream().filter(Query::isFamily).toList());
        return new StageBuilder<>(
                        "tables",
                        LaneRow.class,
                        new OperatorFactory<LaneRow>(
                                TablesOperator.class, parameters -> new TablesOperator(parameters, own, lanes)))
                .from(from.briefings().broadcast())
                .byLane(
                        from.forOneLane(),
                        lanes,
                        record -> lanes.of(record.row().identity()))
                .from(from.forAllLanes().broadcast())
                .buildKeyed("tables", lanes);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        deadLetters = ownMetrics().counter("deadLetters");
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        rowState = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("rows", StringSerializer.INSTANCE, bytes));
        waitingState = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("waiting", bytes));
        tables = new Tables(lanes.all().filter(lane -> has(lanes, lane)), lanes::of, this::send);
        for (Map.Entry<Integer, TableLane> lane : tables.lanes().entrySet()) {
            setCurrentKey(keys.of(lane.getKey()));
            for (byte[] row : rowState.values()) {
                lane.getValue().restore(StateFormat.ROW.read(row));
            }
            byte[] waiting = waitingState.value();
            if (waiting != null) {
                StateFormat.ROWS.read(waiting).forEach(lane.getValue()::offer);
            }
        }
    }

    @Override
    public void open() {
        if (task().getIndexOfThisSubtask() == 0) {
            for (TableSettings table : job.tables()) {
                if (table.source() instanceof TableSettings.Polled source) {
                    pollers.add(new Poller(job, table, source));
                }
            }
            pollers.forEach(Poller::start);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        for (Map.Entry<Integer, TableLane> lane : tables.lanes().entrySet()) {
            save(
                    keys.of(lane.getKey()),
                    rowState,
                    lane.getValue()::snapshotChanges,
                    TableRow::identity,
                    StateFormat.ROW::write);
            List<TableRow> waiting = lane.getValue().snapshotWaiting();
            if (waiting != null) {
                waitingState.update(StateFormat.ROWS.write(waiting));
            }
        }
    }

    @Override
    public void close() throws Exception {
        pollers.forEach(Poller::close);
        super.close();
    }

    @Override
    protected void complete(long number) {
        briefings.takeUpTo(number).forEach(this::take);
        emitComplete(number);
    }

    private void take(Briefing briefing) {
        Epoch next = briefing.epoch();
        epoch = next.number();
        records.takeUpTo(epoch).stream()
                .sorted(Comparator.comparingInt(NumberedRow::number))
                .forEach(record -> tables.offer(record.row()));
        if (!filesLoaded && !next.opening()) {
            filesLoaded = true;
            tables.load(TableFiles.recordsOf(job.tables()), next.from());
            if (task().getIndexOfThisSubtask() == 0) {
                job.tables().forEach(this::setAsideBadRows);
            }
        }
        tables.change(briefing.families(), next.from());
        if (filesLoaded) {
            tables.advance(next.from(), next.horizon());
        }
    }

    private void setAsideBadRows(TableSettings table) {
        RowDecoder decoder = new RowDecoder(table, job.queries());
        for (TableRow row : TableFiles.recordsOf(List.of(table))) {
            String problem = decoder.problemOf(row);
            if (problem != null) {
                deadLetters.inc();
                RawRecord record = new RawRecord(
                        table.source().toString(),
                        -1,
                        -1,
                        null,
                        row.cells().toString().getBytes(UTF_8));
                output.collect(
                        SetAside.DEAD_LETTERS,
                        new StreamRecord<>(
                                new Outgoing(null, record.toDeadLetter(problem).toJson())));
            }
        }
    }

    private void send(@Nullable String instance, RowChange row) {
        (instance == null ? lanes.all() : IntStream.of(lanes.of(instance)))
                .forEach(lane -> emit(epoch, new LaneRow(lane, row)));
    }
}
