package io.polyband.job.view;

import static java.util.Objects.requireNonNull;

import io.polyband.config.view.ViewSettings;
import io.polyband.job.sink.Outgoing;
import io.polyband.view.join.Word;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Entry;
import io.polyband.view.local.Evaluation;
import io.polyband.view.local.LocalView;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.Question;
import io.polyband.view.lookup.RateLimiter;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Requester;
import io.polyband.view.lookup.Round;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.WindowQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.configuration.Configuration;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Evaluates one view's windows in order: choose, look up, answer. There is one instance, keyed by the view's id, so that
 * the ranking, the budget and the rate limit are global. No event passes through it.
 *
 * <p>The task thread never waits for the service. Replies and the end of a round come back as mail, between records and
 * checkpoints, and a window stays in the state until its answer is out.
 */
final class ViewOperator extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<ViewInput, Outgoing> {
    /** Under {@code emit: events}, what the joins are told. */
    static final OutputTag<Word> WORDS =
            new OutputTag<>("words", new CodecType<>(Word.class, new ViewPipeline.WordCodec()));

    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(ViewOperator.class);
    private static final long HEAP_BYTES = 32 << 20;

    /** No checkpoint passes while a job is drained, so it waits no longer for a backlog of misses. */
    private static final Duration LONGEST_DRAIN = Duration.ofMinutes(1);

    /** The share of the deadline that look-ups may take. The rest is for joining and sending. */
    private static final double LOOKUP_SHARE = 0.95;

    private final ViewSettings settings;
    private final String job;
    private final @Nullable String checkpointFolder;

    /** Without a file, which needs a folder for checkpoints, a restart counts the whole rate limit as just spent. */
    private transient @Nullable LimiterFile limiterFile;

    private transient @Nullable MailboxExecutor mailbox;
    private transient ListState<byte[]> saved;
    private transient Header restored;
    private transient ListStateDescriptor<byte[]> candidates;
    private transient CachedTable<String, Entry> entries;
    private transient LocalView view;
    private transient WindowQueue windows;
    private transient NavigableMap<Long, Round> rounds;
    private transient RateLimiter limiter;
    private transient Answers answers;
    private transient Preloader preloader;
    private transient @Nullable Requester requester;

    /** Only under {@code emit: events}. */
    private transient @Nullable JoinFeed feed;

    private transient boolean started;

    /** Whether a window is being evaluated, or is about to be. */
    private transient boolean busy;

    /** The latest window for which keys have been chosen. It gets no more after a restore. */
    private transient long spentOn;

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
        entries = new CachedTable<>(
                context.getKeyedStateStore().getMapState(Stored.map("entries", StringSerializer.INSTANCE)),
                Stored.ENTRY,
                HEAP_BYTES);
        MapState<Integer, byte[]> slots =
                context.getKeyedStateStore().getMapState(Stored.map("slots", IntSerializer.INSTANCE));
        Supplier<LocalView> empty = () ->
                new LocalView(spec, ViewParts.policy(settings.upkeep().policy()), entries, Stored.KEY.table(slots));
        view = empty.get();
        windows = new WindowQueue(spec.windows());
        limiter = ViewParts.limiter(settings);
        answers = new Answers(settings, output, getMetricGroup());
        candidates = Stored.list(Stored.name("candidates", spec.windows()));
        restored = Header.NONE;
        saved = context.getOperatorStateStore().getListState(Stored.list("view"));
        for (byte[] bytes : saved.get()) {
            Stored.Input in = new Stored.Input(bytes);
            view.restore(in, in.format);
            windows.restore(in, now());
            restored = Header.read(in);
            limiter.restore(restored.limiter(), now());
        }
        if (!restored.source().isEmpty() && !restored.source().equals(ViewParts.source(settings))) {
            LOG.info("The lookup of view '{}' has changed, so its keys will be fetched again.", settings.id());
            entries.clear();
            slots.clear();
            view = empty.get();
        }
        spentOn = restored.spentOn();
        rounds = new TreeMap<>();
        restored.spent()
                .forEach((end, spent) ->
                        rounds.put(end, new Round(settings.upkeep().budget(), spent)));
        preloader = new Preloader(
                settings, view, new Callbacks(), restored.preloaded().equals(ViewParts.preloaded(settings)));
        restoreLimiter(context.isRestored());
    }

    private void restoreLimiter(boolean fromState) throws IOException {
        Configuration taskManager =
                getContainingTask().getEnvironment().getTaskManagerInfo().getConfiguration();
        limiterFile = LimiterFile.find(checkpointFolder, taskManager, job, settings.id())
                .orElse(null);
        if (limiterFile != null) {
            limiterFile.restore(limiter, now());
        } else if (fromState || getRuntimeContext().getTaskInfo().getAttemptNumber() > 0) {
            limiter.exhaust(now());
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        entries.flush();
        Map<Long, Integer> spent = new HashMap<>();
        rounds.forEach((end, round) -> spent.put(end, round.spent()));
        DataOutputSerializer out = Stored.output();
        view.write(out);
        windows.write(out);
        new Header(
                        spentOn,
                        limiter.save(now()),
                        ViewParts.source(settings),
                        preloader.isDone() ? ViewParts.preloaded(settings) : "",
                        feed == null ? "" : ViewParts.copied(settings),
                        spent,
                        feed == null ? List.of() : feed.misses())
                .write(out);
        saved.update(List.of(out.getCopyOfBuffer()));
    }

    @Override
    public void open() throws Exception {
        super.open();
        requester = new Requester(ViewParts.service(settings), limiter, new Callbacks(), ViewOperator::now);
        if (settings.emit() == ViewSettings.Emit.EVENTS) {
            feed = new JoinFeed(view, word -> output.collect(WORDS, new StreamRecord<>(word)), this::lookUp);
            if (!restored.copied().equals(ViewParts.copied(settings))) {
                feed.copyAll();
            }
            for (ViewInput.Wanted miss : settings.onMiss() == null ? List.<ViewInput.Wanted>of() : restored.misses()) {
                feed.want(new ViewInput.Wanted(miss.key(), miss.windowEnd(), 0, miss.backlog()), now());
            }
        }
        restored = Header.NONE;
        preloader.begin(requester);
    }

    @Override
    public void processElement(StreamRecord<ViewInput> element) throws Exception {
        ViewInput input = element.getValue();
        if (input instanceof ViewInput.Wanted wanted) {
            windows.occupy(wanted.windowEnd());
            requireNonNull(feed).want(wanted, now());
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

    private void lookUp(ViewInput.Wanted miss) {
        requireNonNull(requester)
                .miss(roundOf(miss.windowEnd()), miss.key(), ViewParts.waitMillis(settings), miss.backlog());
    }

    /** Each window is a mail of its own, so that a backlog of them lets checkpoints through. */
    private void evaluateSoon() {
        if (started && !busy && windows.next() != null) {
            busy = true;
            mail(this::evaluate);
        }
    }

    private void evaluate() throws Exception {
        WindowQueue.Closed window = requireNonNull(windows.next());
        Requester lookups = requireNonNull(requester);
        Iterable<byte[]> stored =
                Objects.requireNonNullElse(candidatesOf(window.end()).get(), List.of());
        Iterable<KeyCount> counts = () -> StreamSupport.stream(stored.spliterator(), false)
                .map(Stored.COUNT::decode)
                .iterator();
        Evaluation evaluation = view.begin(window.end(), counts, now());
        long deadline = window.closedAt()
                + (long) (LOOKUP_SHARE * (double) settings.upkeep().deadline().toMillis());
        // No event waits for a refresh, so one that could not be made in time is not even chosen.
        boolean over = feed != null
                && (now() >= deadline
                        || roundOf(window.end()).spent() >= settings.upkeep().budget());
        List<String> keys = window.end() <= spentOn || over
                ? List.of()
                : evaluation.plan(
                        key -> lookups.isBusy(key) || (feed != null && feed.isMissed(key)), lookups.spareKeys());
        if (keys.isEmpty() && !rounds.containsKey(window.end())) {
            answer(evaluation, new Requester.Report(0, 0, null));
            return;
        }
        spentOn = window.end();
        List<Question> questions = keys.stream()
                .limit(ViewParts.savesForMisses(settings) ? lookups.spareKeys() : keys.size())
                .map(evaluation::question)
                .toList();
        lookups.refresh(roundOf(window.end()), questions, deadline, report -> mail(() -> answer(evaluation, report)));
    }

    private void answer(Evaluation evaluation, Requester.Report report) throws Exception {
        Answer answer = evaluation.answer();
        answers.send(answer, report, view.size(), preloader.problem());
        candidatesOf(answer.windowEnd()).clear();
        rounds.headMap(answer.windowEnd(), true).clear();
        windows.answered();
        busy = false;
        evaluateSoon();
    }

    /** When a job is drained, the events that wait and the windows that have closed still get their look-ups. */
    @Override
    public void finish() throws InterruptedException {
        new Callbacks().start();
        long until = settings.onMiss() == null ? Long.MAX_VALUE : now() + LONGEST_DRAIN.toMillis();
        while ((busy || (feed != null && feed.hasMisses())) && now() < until) {
            if (!requireNonNull(mailbox).tryYield()) {
                Thread.sleep(1);
            }
        }
    }

    @Override
    public void close() throws Exception {
        if (requester != null) {
            requester.close();
        }
        super.close();
    }

    private Round roundOf(long windowEnd) {
        return rounds.computeIfAbsent(
                windowEnd, end -> new Round(settings.upkeep().budget(), 0));
    }

    private ListState<byte[]> candidatesOf(long windowEnd) throws Exception {
        return getPartitionedState(windowEnd, LongSerializer.INSTANCE, candidates);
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

    private final class Callbacks implements Requester.Listener, Preloader.Host {
        @Override
        public void replied(String key, Reply reply, long at) {
            mail(() -> accept(key, reply, at));
        }

        @Override
        public void accept(String key, Reply reply, long at) {
            if (view.accept(key, reply, at)) {
                answers.publish(key, reply);
            }
            if (feed != null) {
                feed.replied(key, reply);
            }
        }

        @Override
        public void gaveUp(String key, String reason, boolean underWay) {
            mail(() -> requireNonNull(feed).gaveUp(key, reason, underWay));
        }

        @Override
        public void preloaded(@Nullable String failure) {
            mail(() -> preloader.ended(failure, requireNonNull(requester)));
        }

        @Override
        public void saveLimiter(byte[] state) {
            if (limiterFile != null) {
                limiterFile.save(state);
            }
        }

        @Override
        public void mail(ThrowingRunnable<Exception> step) {
            ViewOperator.this.mail(step);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
        public void after(Duration delay, Runnable step) {
            getProcessingTimeService().registerTimer(now() + delay.toMillis(), time -> step.run());
        }

        @Override
        public void start() {
            if (!started && feed != null) {
                feed.start(now());
            }
            started = true;
            evaluateSoon();
        }
    }
}
