package io.polyband.job.clock;

import io.polyband.config.Config;
import io.polyband.config.TableSettings;
import io.polyband.config.TickSettings;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Catalog;
import io.polyband.epoch.Cut;
import io.polyband.epoch.Inheritance;
import io.polyband.epoch.Sequencer;
import io.polyband.input.BadInputException;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.intake.ReaderReport;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.job.table.NumberedRow;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.table.TableRow;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;

/** Hosts the {@link Sequencer}. */
public final class ClockOperator extends Stage<Cut> {
    public static final OutputTag<QueryChange> CHANGES =
            new OutputTag<>("changes", TypeInformation.of(QueryChange.class));
    public static final OutputTag<Briefing> BRIEFINGS =
            new OutputTag<>("briefings", TypeInformation.of(Briefing.class));
    public static final OutputTag<NumberedRow> ROWS = new OutputTag<>("rows", TypeInformation.of(NumberedRow.class));
    public static final OutputTag<NumberedRow> ROWS_FOR_ALL =
            new OutputTag<>("rows-for-all", TypeInformation.of(NumberedRow.class));
    public static final OutputTag<ClockNews> NEWS = new OutputTag<>("news", TypeInformation.of(ClockNews.class));

    /** Every epoch costs each subtask a message from each subtask before it, and this much time adds to the latency. */
    private static final long SHORTEST_EPOCH_MS = 3;

    private static final long EPOCH_ON_BACKLOG_MS = 30;

    private final TickSettings settings;
    private final List<Query> families;
    private final List<Catalog.Table> tables;
    private ListState<byte[]> state;
    private ListState<byte[]> catalogState;
    private Catalog catalog;
    private Sequencer sequencer;
    private Totals inherited = Totals.ZERO;
    private long cutAt;
    private long pacedAt;
    private boolean cutIsTimed;

    private ClockOperator(
            StreamOperatorParameters<Cut> parameters,
            TickSettings settings,
            List<Query> families,
            List<Catalog.Table> tables) {
        super(parameters);
        this.families = families;
        this.tables = tables;
        this.settings = settings;
        input(this::hearReader);
        input(this::hearQueries);
    }

    public static SingleOutputStreamOperator<Cut> add(
            Config config, DataStream<ReaderReport> readers, DataStream<QueryNews> queries) {
        return new StageBuilder<>("clock", Cut.class, factory(config))
                .from(readers.global())
                .from(queries.global())
                .build()
                .forceNonParallel();
    }

    public static OperatorFactory<Cut> factory(Config config) {
        TickSettings settings = config.ticks();
        List<Query> families = config.queries().stream().filter(Query::isFamily).toList();
        List<Catalog.Table> tables =
                config.tables().stream().map(TableSettings::signature).toList();
        return new OperatorFactory<>(
                ClockOperator.class, parameters -> new ClockOperator(parameters, settings, families, tables));
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("clock", BytePrimitiveArraySerializer.INSTANCE));
        Sequencer.State saved = Sequencer.State.FRESH;
        for (byte[] bytes : state.get()) {
            saved = StateFormat.CLOCK.read(bytes);
        }
        catalogState = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("catalog", BytePrimitiveArraySerializer.INSTANCE));
        Catalog.Saved known = Catalog.Saved.NONE;
        for (byte[] bytes : catalogState.get()) {
            known = StateFormat.CATALOG.read(bytes);
        }
        try {
            catalog = new Catalog(families, tables, known);
        } catch (BadInputException e) {
            throw new SuppressRestartsException(e);
        }
        sequencer = new Sequencer(settings.idleAfter().toMillis(), settings.maxBehind(), saved, catalog, this::emit);
    }

    @Override
    public void open() {
        every(ClockFeedback.EVERY_MS, () -> {
            if (Math.abs(now() - cutAt) >= ClockFeedback.EVERY_MS) {
                sequencer.cut(now());
            }
        });
    }

    /** With this epoch ahead of the barrier, all stages are saved at one time, and nothing waits between them. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        cutIfNews();
    }

    @Override
    public void finish() {
        cutIfNews();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(List.of(StateFormat.CLOCK.write(sequencer.state())));
        catalogState.update(List.of(StateFormat.CATALOG.write(catalog.state())));
    }

    private void hearReader(ReaderReport report) {
        report.rows().forEach(sequencer::accept);
        sequencer.accept(report.flush(), report.progress());
        cutWithin(report.onBacklog() ? EPOCH_ON_BACKLOG_MS : SHORTEST_EPOCH_MS);
    }

    private void hearQueries(QueryNews news) {
        if (news.change() != null) {
            sequencer.accept(news.change());
            cutWithin(SHORTEST_EPOCH_MS);
        } else if (news.start() != null) {
            Inheritance inheritance = news.start().inheritance();
            inherited = inheritance == null ? Totals.ZERO : inheritance.totals();
            sequencer.start(news.start(), now());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    private void cutWithin(long millis) {
        if (!sequencer.hasMoved()) {
            return;
        }
        if (Math.abs(now() - cutAt) >= millis) {
            sequencer.cut(now());
        } else if (!cutIsTimed) {
            cutIsTimed = true;
            getProcessingTimeService().registerTimer(cutAt + millis, due -> {
                cutIsTimed = false;
                cutIfNews();
            });
        }
    }

    private void cutIfNews() {
        if (sequencer.hasNews()) {
            sequencer.cut(now());
        }
    }

    private void emit(List<QueryChange> changes, List<TableRow> rows, Briefing briefing, Cut cut) {
        long epoch = cut.epoch().number();
        cutAt = now();
        boolean paces = !cut.epoch().opening() && Math.abs(cutAt - pacedAt) >= ClockFeedback.EVERY_MS;
        pacedAt = paces ? cutAt : pacedAt;
        changes.forEach(change -> emit(CHANGES, epoch, change));
        for (int number = 0; number < rows.size(); number++) {
            emit(
                    rows.get(number).isForAllLanes() ? ROWS_FOR_ALL : ROWS,
                    epoch,
                    new NumberedRow(number, rows.get(number)));
        }
        emit(BRIEFINGS, epoch, briefing);
        emit(epoch, cut);
        emit(NEWS, epoch, new ClockNews(cut.epoch(), paces ? sequencer.pacing() : null, inherited));
        inherited = Totals.ZERO;
        emitComplete(epoch);
    }
}
