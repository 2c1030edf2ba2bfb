package io.polyband.benchmark.soak;

import io.polyband.band.PriceBoard;
import io.polyband.clock.Bookmark;
import io.polyband.clock.Ranks;
import io.polyband.delivery.Standing;
import io.polyband.epoch.Start;
import io.polyband.job.state.StateFormat;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of the simulated job, from a start or restore. Readers, filters and shards each draw their own parallelism. */
final class JobRun {
    private final Task.Setting setting;
    private final List<ReaderTask> readers;
    private final List<TablesTask> tables;
    private final List<PlannerTask> planners;
    private final List<FilterTask> filters;
    private final List<CoordinatorTask> coordinators;
    private final ClockTask clock;
    private final ReportTask report;
    private final QueriesTask queries;

    /** In the order in which records pass them. */
    private final List<Task> tasks = new ArrayList<>();

    private final Set<Integer> assigned = new HashSet<>();

    JobRun(Task.Setting setting, List<Query> file, Checkpoint from) {
        this.setting = setting;
        int shards = (int) setting.dice().between(1, 4);
        int filterCount = (int) setting.dice().between(1, 4);
        PriceBoard board = new PriceBoard();
        MergeTask merge = new MergeTask(setting);
        report = new ReportTask(setting, shards);
        List<SolverTask> solvers = times(shards, shard -> new SolverTask(setting, shard, board, merge));
        coordinators = times(shards, shard -> new CoordinatorTask(setting, shard, solvers.get(shard), report));
        FilterTask.Hearers hearers = new FilterTask.Hearers(coordinators, merge, report);
        filters = times(filterCount, subtask -> new FilterTask(setting, subtask, filterCount, from, hearers));
        planners = times(shards, shard -> new PlannerTask(setting, shard, file, from, filters, coordinators));
        int tableCount = (int) setting.dice().between(1, 3);
        tables = times(tableCount, subtask -> new TablesTask(setting, subtask, tableCount, from, planners));
        clock = new ClockTask(setting, file, from, tables, planners, filters, report);
        readers = times(
                (int) setting.dice().between(1, 3), number -> new ReaderTask(setting, number, filters, clock, report));
        from.bookmarks.forEach(this::assign);
        queries = new QueriesTask(from.queriesRead);
        queries.pause(setting.dice().pick(0L, 100L, 2_000L));
        Stream.of(
                        List.of(queries),
                        readers,
                        List.of(clock),
                        tables,
                        planners,
                        filters,
                        coordinators,
                        solvers,
                        List.of(merge, report))
                .forEach(tasks::addAll);
    }

    void step(long millis) {
        if (setting.dice().happens(millis, 1_000)) {
            setting.kafka().ranks().forEach(rank -> assign(rank, new Bookmark(null, Bookmark.BEGINNING)));
        }
        tasks.forEach(Task::step);
    }

    /** Pauses one task, or all as when a machine freezes. */
    void pause(long millis) {
        (setting.dice().chance(0.3) ? tasks : List.of(setting.dice().oneOf(tasks))).forEach(task -> task.pause(millis));
    }

    /** Another run takes over. This one no longer hears of queries, and may yet wake up. */
    void replace() {
        filters.forEach(FilterTask::replace);
        tables.forEach(TablesTask::replace);
        tasks.remove(queries);
    }

    Checkpoint checkpoint() {
        clock.drain();
        clock.cutIfNews();
        tasks.forEach(Task::drain);
        coordinators.forEach(CoordinatorTask::flush);
        Checkpoint checkpoint = new Checkpoint();
        readers.forEach(reader ->
                reader.partitions.forEach((rank, partition) -> checkpoint.bookmarks.put(rank, partition.bookmark())));
        planners.forEach(planner -> planner.save(checkpoint));
        filters.forEach(filter -> filter.save(checkpoint));
        checkpoint.clock = StateFormat.CLOCK.write(clock.sequencer.state());
        tables.forEach(task -> task.save(checkpoint));
        checkpoint.catalog = StateFormat.CATALOG.write(clock.catalog.state());
        checkpoint.queriesRead = queries.read;
        checkpoint.time = clock.sequencer.state().time();
        return checkpoint;
    }

    /** The time that every filter has closed. */
    long time() {
        return report.standings.current().time();
    }

    /** What the statistics say. */
    Standing delivered() {
        return report.standings.delivered();
    }

    int shards() {
        return coordinators.size();
    }

    private void assign(int rank, Bookmark start) {
        if (assigned.add(rank)) {
            readers.get((Ranks.topic(rank) + Ranks.partition(rank)) % readers.size())
                    .assign(rank, start);
        }
    }

    private static <T> List<T> times(int count, IntFunction<T> maker) {
        return IntStream.range(0, count).mapToObj(maker).toList();
    }

    /** The reader of the queries topic. */
    private final class QueriesTask extends Task {
        int read;
        private final long run = setting.kafka().now;
        private final Fan<ClockTask> out = Fan.to(List.of(clock));
        private boolean started;

        QueriesTask(int read) {
            super(JobRun.this.setting);
            this.read = read;
        }

        @Override
        void work() {
            List<QueryChange> topic = setting.kafka().queries;
            topic.subList(read, topic.size()).forEach(record -> out.toAll(task -> task.sequencer.accept(record)));
            read = topic.size();
            if (!started) {
                started = true;
                out.toAll(task -> task.sequencer.start(new Start(run, null, null), setting.kafka().now));
            }
        }
    }
}
