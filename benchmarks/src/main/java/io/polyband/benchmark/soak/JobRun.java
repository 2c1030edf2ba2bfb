package io.polyband.benchmark.soak;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Pacer;
import io.polyband.clock.Ranks;
import io.polyband.delivery.Horizon;
import io.polyband.delivery.Standing;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.StateFormat;
import io.polyband.query.Query;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of the simulated job, from a start or restore, with its own parallelism. */
final class JobRun {
    private final Part.Stage stage;
    private final long run;
    private final List<ReaderPart> readers = new ArrayList<>();
    private final List<FilterPart> filters = new ArrayList<>();
    private final List<CoordinatorPart> coordinators = new ArrayList<>();
    private final TimelinePart timeline;
    private final QueriesPart queries;
    private final Horizon horizon = new Horizon();

    /** In the order in which records pass them. */
    private final List<Part> parts = new ArrayList<>();

    private final Set<Integer> assigned = new HashSet<>();

    JobRun(Part.Stage stage, List<Query> file, Checkpoint from) {
        this.stage = stage;
        run = stage.kafka().now;
        int parallelism = (int) stage.dice().between(1, 3);
        List<Consumer<Release>> listeners = new ArrayList<>();
        timeline = new TimelinePart(
                stage,
                file.stream().map(Query::id).collect(Collectors.toSet()),
                from,
                release -> listeners.forEach(listener -> listener.accept(release)));
        SolverPart solver = new SolverPart(stage, file);
        listeners.add(channel(solver, solver::accept));
        Set<String> fileItems =
                file.stream().flatMap(query -> query.compile().items().stream()).collect(Collectors.toSet());
        for (int number = 0; number < parallelism; number++) {
            int subtask = number;
            List<Integer> lanes = IntStream.range(0, FilterPart.LANES)
                    .filter(lane -> lane % parallelism == subtask)
                    .boxed()
                    .toList();
            filters.add(new FilterPart(stage, lanes, fileItems, from, channel(timeline, timeline::accept)));
            CoordinatorPart coordinator = new CoordinatorPart(
                    stage, file, id -> Math.floorMod(id.hashCode(), parallelism) == subtask, standing -> {
                        horizon.accept(subtask, parallelism, standing);
                        stage.kafka().announce(horizon.standing());
                    });
            coordinators.add(coordinator);
            listeners.add(channel(coordinator, coordinator::accept));
        }
        Pacer pacer = new Pacer(stage.conditions().idleAfter(), false);
        listeners.add(release -> {
            if (timeline.timeline.run() != LaneReport.NOT_STARTED) {
                pacer.follow(timeline.timeline.clock());
            }
        });
        for (int number = 0; number < parallelism; number++) {
            Consumer<Consumer<FilterPart>> toFilters = broadcast();
            readers.add(new ReaderPart(
                    stage, pacer, (ticks, progress) -> toFilters.accept(filter -> filter.accept(ticks, progress))));
        }
        from.bookmarks.forEach(this::assign);
        queries = new QueriesPart(from.queriesRead, broadcast());
        queries.pause(stage.dice().pick(0L, 100L, 2_000L));
        parts.add(queries);
        Stream.of(readers, filters, List.of(timeline, solver), coordinators).forEach(parts::addAll);
    }

    void step(long millis) {
        if (stage.dice().happens(millis, 1_000)) {
            stage.kafka().ranks().forEach(rank -> assign(rank, new Bookmark(null, Bookmark.BEGINNING)));
        }
        parts.forEach(Part::step);
    }

    /** Pauses one part, or all as when a machine freezes. */
    void pause(long millis) {
        (stage.dice().chance(0.3) ? parts : List.of(stage.dice().oneOf(parts))).forEach(part -> part.pause(millis));
    }

    /** Another run takes over. This one no longer hears of queries, and may yet wake up. */
    void replace() {
        filters.forEach(FilterPart::replace);
        parts.remove(queries);
    }

    Checkpoint checkpoint() {
        parts.forEach(Part::drain);
        coordinators.forEach(CoordinatorPart::flush);
        Checkpoint checkpoint = new Checkpoint();
        readers.forEach(reader ->
                reader.partitions.forEach((rank, partition) -> checkpoint.bookmarks.put(rank, partition.bookmark())));
        filters.forEach(filter -> filter.save(checkpoint));
        checkpoint.timeline = StateFormat.TIMELINE.write(timeline.timeline.snapshot());
        checkpoint.queriesRead = queries.read;
        checkpoint.time = timeline.timeline.clock();
        return checkpoint;
    }

    /** The timeline's clock. */
    long time() {
        return timeline.timeline.time();
    }

    /** What the statistics say. */
    Standing delivered() {
        return horizon.standing();
    }

    private void assign(int rank, Bookmark start) {
        if (assigned.add(rank)) {
            readers.get((Ranks.topic(rank) + Ranks.partition(rank)) % readers.size())
                    .assign(rank, start);
        }
    }

    private static <T> Consumer<T> channel(Part to, Consumer<T> receiver) {
        Queue<Runnable> queue = to.connect();
        return record -> queue.add(() -> receiver.accept(record));
    }

    private Consumer<Consumer<FilterPart>> broadcast() {
        List<Consumer<Consumer<FilterPart>>> channels = filters.stream()
                .map(filter -> JobRun.<Consumer<FilterPart>>channel(filter, record -> record.accept(filter)))
                .toList();
        return record -> channels.forEach(channel -> channel.accept(record));
    }

    /** The reader of the queries topic. */
    private final class QueriesPart extends Part {
        int read;
        private final Consumer<Consumer<FilterPart>> out;
        private boolean started;

        QueriesPart(int read, Consumer<Consumer<FilterPart>> out) {
            super(JobRun.this.stage);
            this.read = read;
            this.out = out;
        }

        @Override
        void work() {
            List<QueryChange> topic = stage.kafka().queries;
            topic.subList(read, topic.size()).forEach(record -> out.accept(filter -> filter.apply(record)));
            read = topic.size();
            if (!started) {
                started = true;
                out.accept(filter -> filter.start(run));
            }
        }
    }
}
