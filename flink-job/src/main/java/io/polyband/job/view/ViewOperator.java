package io.polyband.job.view;

import static java.util.Objects.requireNonNull;

import io.polyband.config.view.ViewSettings;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.job.sink.Outgoing;
import io.polyband.view.field.Value;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Evaluation;
import io.polyband.view.local.LocalView;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.RateLimiter;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Requester;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.WindowQueue;
import java.io.DataInput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one view's windows in order: choose, look up, join. There is one instance, keyed by the view's id, so that
 * the ranking, the budget and the rate limit are global.
 *
 * <p>The task thread never waits for the service. Replies and the end of a round come back as mail, between records and
 * checkpoints, and a window stays in the state until its answer is out.
 */
final class ViewOperator extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<ViewInput, Outgoing> {
    /** The fields that go to the ticks topic. */
    static final OutputTag<Outgoing> PUBLISHED = new OutputTag<>("published", TypeInformation.of(Outgoing.class));

    private static final long serialVersionUID = 1L;
    private static final Requester.Report NO_LOOKUPS = new Requester.Report(0, 0, null);

    /** The share of the deadline that look-ups may take. The rest is for joining and sending. */
    private static final double LOOKUP_SHARE = 0.95;

    private final ViewSettings settings;
    private final String job;
    private final @Nullable String checkpointFolder;

    /** Without a file, which needs a folder for checkpoints, a restart counts the whole rate limit as just spent. */
    private transient @Nullable LimiterFile limiterFile;

    private transient @Nullable MailboxExecutor mailbox;
    private transient ListState<byte[]> header;
    private transient ListStateDescriptor<byte[]> candidates;
    private transient LocalView view;
    private transient WindowQueue windows;
    private transient RateLimiter limiter;
    private transient EnrichedJson json;
    private transient PublishedTicks published;
    private transient ViewMetrics measures;
    private transient @Nullable Requester fetcher;

    /** Whether a window is being evaluated, or is about to be. */
    private transient boolean busy;

    /** The latest window on which budget has been spent. It gets no more after a restore. */
    private transient long spentOn;

    /** If the host that submits the job knows no folder for checkpoints, the TaskManager's is taken. */
    ViewOperator(ViewSettings settings, String job, @Nullable String checkpointFolder) {
        this.settings = settings;
        this.job = job;
        this.checkpointFolder = checkpointFolder;
    }

    @Override
    public void setMailboxExecutor(MailboxExecutor executor) {
        super.setMailboxExecutor(executor);
        mailbox = executor;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        setCurrentKey(settings.id());
        ViewSpec spec = ViewParts.spec(settings);
        KeyedStateStore keyed = context.getKeyedStateStore();
        view = new LocalView(
                spec,
                ViewParts.policy(settings.upkeep().policy()),
                Stored.ENTRY.table(keyed.getMapState(Stored.map("entries", StringSerializer.INSTANCE))),
                Stored.KEY.table(keyed.getMapState(Stored.map("slots", IntSerializer.INSTANCE))));
        windows = new WindowQueue(spec.windows());
        limiter = ViewParts.limiter(settings);
        json = new EnrichedJson(settings.id(), spec);
        published = new PublishedTicks(settings.publish());
        spentOn = Long.MIN_VALUE;
        candidates = Stored.list(Stored.name("candidates", spec.windows()));
        header = context.getOperatorStateStore().getListState(Stored.list("view"));
        for (byte[] saved : header.get()) {
            restore(Stored.input(saved));
        }
        limiterFile = Optional.ofNullable(checkpointFolder)
                .or(() -> getContainingTask()
                        .getEnvironment()
                        .getTaskManagerInfo()
                        .getConfiguration()
                        .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY))
                .map(folder -> new LimiterFile(folder, job, settings.id()))
                .orElse(null);
        if (limiterFile != null) {
            limiterFile.restore(limiter, now());
        } else if (context.isRestored() || getRuntimeContext().getTaskInfo().getAttemptNumber() > 0) {
            limiter.exhaust(now());
        }
    }

    private void restore(DataInput in) throws IOException {
        view.restore(in);
        windows.restore(in, now());
        spentOn = in.readLong();
        byte[] savedLimiter = new byte[in.readInt()];
        in.readFully(savedLimiter);
        limiter.restore(savedLimiter, now());
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        DataOutputSerializer out = Stored.output();
        view.write(out);
        windows.write(out);
        out.writeLong(spentOn);
        byte[] savedLimiter = limiter.save(now());
        out.writeInt(savedLimiter.length);
        out.write(savedLimiter);
        header.update(List.of(out.getCopyOfBuffer()));
    }

    @Override
    public void open() throws Exception {
        super.open();
        measures = new ViewMetrics(getMetricGroup(), settings.id());
        fetcher = new Requester(ViewParts.service(settings), limiter, new Replies(), ViewOperator::now);
        evaluateSoon();
    }

    @Override
    public void processElement(StreamRecord<ViewInput> element) throws Exception {
        ViewInput input = element.getValue();
        if (input instanceof ViewInput.Event event) {
            emit(event.key(), json.event(event, view.cached(event.key(), event.ts())));
        } else if (input instanceof ViewInput.Occupied occupied) {
            windows.occupy(occupied.windowEnd());
        } else if (input instanceof ViewInput.Counted counted && windows.occupy(counted.windowEnd())) {
            candidatesOf(counted.windowEnd()).add(Stored.COUNT.encode(counted.count()));
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        windows.closeUpTo(mark.getTimestamp(), now());
        evaluateSoon();
    }

    /** Each window is a mail of its own, so that a backlog of them lets checkpoints through. */
    private void evaluateSoon() {
        if (!busy && windows.next() != null) {
            busy = true;
            mail(this::evaluate);
        }
    }

    private void evaluate() throws Exception {
        WindowQueue.Closed window = requireNonNull(windows.next());
        Requester lookups = requireNonNull(fetcher);
        Iterable<byte[]> stored =
                Objects.requireNonNullElse(candidatesOf(window.end()).get(), List.of());
        Iterable<KeyCount> counts = () -> StreamSupport.stream(stored.spliterator(), false)
                .map(Stored.COUNT::decode)
                .iterator();
        Evaluation evaluation = view.begin(window.end(), counts, now());
        List<String> keys = window.end() <= spentOn ? List.of() : evaluation.plan(lookups::isBusy, lookups.spareKeys());
        if (keys.isEmpty()) {
            answer(evaluation, NO_LOOKUPS);
            return;
        }
        spentOn = window.end();
        long deadline = window.closedAt()
                + (long) (LOOKUP_SHARE * settings.upkeep().deadline().toMillis());
        lookups.fetch(keys, settings.upkeep().budget(), deadline, report -> mail(() -> answer(evaluation, report)));
    }

    private void answer(Evaluation evaluation, Requester.Report report) throws Exception {
        Answer answer = evaluation.answer();
        List<Answer.Row> rows = settings.emit() == ViewSettings.Emit.WINDOWS ? answer.rows() : List.of();
        rows.forEach(row -> emit(settings.id(), json.row(answer.windowEnd(), row)));
        emit(settings.id(), json.end(answer, rows.size(), report, published.takeProblem()));
        measures.evaluated(answer, report, view.size(), now());
        candidatesOf(answer.windowEnd()).clear();
        windows.answered();
        busy = false;
        evaluateSoon();
    }

    private void accept(String key, Reply reply, long at) {
        if (view.accept(key, reply, at)) {
            Map<String, Value> fields = reply instanceof Reply.Found found ? found.fields() : Map.of();
            for (Tick tick : published.of(key, fields, now())) {
                output.collect(PUBLISHED, new StreamRecord<>(new Outgoing(tick.item(), TickJson.write(tick))));
            }
        }
    }

    /** When a job is drained, the windows that have closed still get their look-ups and answers. */
    @Override
    public void finish() throws InterruptedException {
        while (busy) {
            requireNonNull(mailbox).yield();
        }
    }

    @Override
    public void close() throws Exception {
        if (fetcher != null) {
            fetcher.close();
        }
        super.close();
    }

    private ListState<byte[]> candidatesOf(long windowEnd) throws Exception {
        return getPartitionedState(windowEnd, LongSerializer.INSTANCE, candidates);
    }

    private void emit(String key, byte[] record) {
        output.collect(new StreamRecord<>(new Outgoing(key, record)));
    }

    private void mail(ThrowingRunnable<Exception> step) {
        try {
            requireNonNull(mailbox).execute(step, "a step of a view");
        } catch (RejectedExecutionException stopping) {
            LOG.debug("View '{}' is stopping, and drops a reply.", settings.id());
        }
    }

    private static long now() {
        return System.currentTimeMillis();
    }

    private final class Replies implements Requester.Listener {
        @Override
        public void replied(String key, Reply reply, long at) {
            mail(() -> accept(key, reply, at));
        }

        @Override
        public void saveLimiter(byte[] state) {
            if (limiterFile != null) {
                limiterFile.save(state);
            }
        }
    }
}
