package io.polyband.benchmark.view;

import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.speed.Broker;
import io.polyband.benchmark.speed.Run;
import io.polyband.topic.KafkaSettings;
import io.polyband.view.lookup.LocalPostgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sets a view beside Flink SQL's look-up join. That runs first, and the view may then make as many requests as it did. */
@Command(name = "join", description = "Compares a view of events with Flink SQL's look-up join, on PostgreSQL.")
public final class JoinBenchmark implements Callable<Integer> {
    private static final int LIVE_RATE = 5_000;
    private static final Duration LIVE_TIME = Duration.ofSeconds(90);
    private static final Duration BACKLOG_TIME_TO_LIVE = Duration.ofSeconds(10);
    private static final double TIMED_FROM = 0.3;
    private static final double TIMED_TO = 0.9;

    private static final List<Shape> BACKLOGS = List.of(
            new Shape(12_000_000, 200_000, 0), new Shape(4_000_000, 200_000, 12), new Shape(3_000_000, LIVE_RATE, 0));

    private static final List<Duration> TIMES_TO_LIVE = List.of(Duration.ofSeconds(10), Duration.ofSeconds(30));

    @Option(names = "--only", paramLabel = "PART", description = "backlog or live.")
    @Nullable
    Part only;

    @Option(names = "--rounds", paramLabel = "N", description = "Runs of each job on a backlog (default: 3).")
    int rounds = 3;

    private enum Part {
        BACKLOG,
        LIVE
    }

    /** A backlog of so many orders, with so many in a second of event time, and so many members beside the first three. */
    private record Shape(int orders, int inSecond, int details) {
        long seconds() {
            return orders / inSecond;
        }
    }

    /** A share of right values or a speed, and the requests that it took. */
    private record Score(double figure, long requests) {}

    private interface Job {
        Run start(String from, String to, Customers table) throws Exception;
    }

    private record Bench(KafkaSettings kafka, String broker, LocalPostgres database) {
        Job sql(Duration timeToLive, int details) {
            return (from, to, table) -> Joins.sql(broker, from, to, table, timeToLive, details);
        }

        /** Each preloaded row counts as a request. */
        Job view(Score sql, long windows) {
            return (from, to, table) ->
                    Joins.view(broker, from, to, table, Math.max(0, sql.requests() - Customers.COUNT) / windows);
        }
    }

    @Override
    public Integer call() throws Exception {
        System.out.println("Measured on " + Hardware.describe() + ".\n");
        try (Broker broker = new Broker();
                LocalPostgres database = new LocalPostgres()) {
            Bench bench = new Bench(
                    Broker.config(broker.address(), "orders", List.of()).kafka(), broker.address(), database);
            if (only != Part.LIVE) {
                printSpeeds(bench);
            }
            if (only != Part.BACKLOG) {
                printShares(bench);
            }
        }
        return 0;
    }

    private static void printShares(Bench bench) throws Exception {
        MarkdownTable shares =
                new MarkdownTable("Time to live", "Flink SQL: right", "Requests", "Polyband: right", "Requests");
        for (Duration timeToLive : TIMES_TO_LIVE) {
            Score sql = live(bench, bench.sql(timeToLive, 0));
            Score view = live(bench, bench.view(sql, LIVE_TIME.dividedBy(Joins.SLIDE)));
            shares.row(
                    timeToLive.toSeconds() + " s",
                    MarkdownTable.decimal(sql.figure(), 3),
                    sql.requests(),
                    MarkdownTable.decimal(view.figure(), 3),
                    view.requests() + Customers.COUNT);
        }
        System.out.println(shares);
    }

    private void printSpeeds(Bench bench) throws Exception {
        MarkdownTable speeds = new MarkdownTable(
                "Orders",
                "Members",
                "In a window",
                "Flink SQL: events/s",
                "Requests",
                "Polyband: events/s",
                "Requests",
                "Ratio");
        for (Shape shape : BACKLOGS) {
            List<Score> sql = new ArrayList<>();
            List<Score> view = new ArrayList<>();
            try (Orders orders = new Orders(bench.kafka())) {
                orders.write(
                        shape.orders(),
                        shape.inSecond(),
                        System.currentTimeMillis() - 1000 * (shape.seconds() + 60),
                        shape.details());
                for (int round = 0; round < rounds; round++) {
                    sql.add(catchUp(bench, orders, shape.orders(), bench.sql(BACKLOG_TIME_TO_LIVE, shape.details())));
                    view.add(catchUp(bench, orders, shape.orders(), bench.view(sql.get(round), shape.seconds())));
                    System.err.println(shape + ": " + sql.get(round) + " beside " + view.get(round));
                }
            }
            Score theirs = median(sql);
            Score ours = median(view);
            speeds.row(
                    shape.orders(),
                    3 + shape.details(),
                    shape.inSecond(),
                    Math.round(theirs.figure()),
                    theirs.requests(),
                    Math.round(ours.figure()),
                    ours.requests() + Customers.COUNT,
                    MarkdownTable.decimal(ours.figure() / theirs.figure(), 2));
        }
        System.out.println(speeds);
    }

    private static Score catchUp(Bench bench, Orders orders, int backlog, Job job) throws Exception {
        try (Customers table = new Customers(bench.database());
                Orders out = new Orders(bench.kafka())) {
            double speed;
            try (Run run = job.start(orders.topic(), out.topic(), table)) {
                long from = await(run, out, TIMED_FROM * backlog);
                long start = System.nanoTime();
                speed = 1e9
                        * (double) (await(run, out, TIMED_TO * backlog) - from)
                        / (double) (System.nanoTime() - start);
                await(run, out, backlog);
            }
            if (out.share(backlog, order -> order.path("tier").isNumber()) < 1) {
                throw new IllegalStateException("an order went out without its tier");
            }
            return new Score(speed, table.lookups());
        }
    }

    private static Score live(Bench bench, Job job) throws Exception {
        int count = (int) (LIVE_RATE * LIVE_TIME.toSeconds());
        try (Customers table = new Customers(bench.database());
                Orders orders = new Orders(bench.kafka());
                Orders out = new Orders(bench.kafka())) {
            try (Run run = job.start(orders.topic(), out.topic(), table)) {
                run.awaitRunning();
                Thread.sleep(3_000);
                FutureTask<Boolean> changes = new FutureTask<>(() -> {
                    table.change(LIVE_TIME);
                    return true;
                });
                new Thread(changes, "changes").start();
                orders.write(count, LIVE_RATE, System.currentTimeMillis(), 0);
                changes.get();
                await(run, out, count);
            }
            double right = out.share(
                    count,
                    order -> order.path("tier").isNumber()
                            && table.isCurrent(
                                    order.path("customer").asText(),
                                    order.path("tier").asInt(),
                                    order.path("ts").asLong()));
            return new Score(right, table.lookups());
        }
    }

    private static long await(Run run, Orders out, double count) throws InterruptedException, ExecutionException {
        long size = out.size();
        for (; (double) size < count; size = run.alive(out.size())) {
            Thread.sleep(50);
        }
        return size;
    }

    private static Score median(List<Score> scores) {
        return scores.stream()
                .sorted(Comparator.comparingDouble(Score::figure))
                .toList()
                .get(scores.size() / 2);
    }
}
