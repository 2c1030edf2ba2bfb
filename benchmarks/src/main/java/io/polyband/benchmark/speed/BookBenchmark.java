package io.polyband.benchmark.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.filter.Tick;
import io.polyband.provision.Topics;
import io.polyband.topic.Clients;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a simulated book with live prices and trades in Polyband and in Flink SQL, and compares their CPU time. */
@Command(
        name = "book",
        description = "CPU of 20,000 accounts with 1,000 trades a second, beside Flink SQL's. Needs no data.")
public final class BookBenchmark implements Callable<Integer> {
    private static final int ACCOUNTS = 20_000;
    private static final int POSITIONS = 250_000;
    private static final int SYMBOLS = 2_000;
    private static final int TRADES_A_SECOND = 1_000;
    private static final double STEP = 1e-4;
    private static final Duration SETTLING = Duration.ofSeconds(3);
    private static final Duration WARM_UP = Duration.ofSeconds(60);

    /** The producer shares the cores, so it wakes only this often. */
    private static final int SEND_EVERY_MS = 20;

    private static final Duration WINDOW = Duration.ofSeconds(30);
    private static final String CONFIG = """
            name: book
            kafka: {bootstrap-servers: "%s"}
            flink: {parallelism.default: 2, restart-strategy.type: none}
            tables: [{id: positions, topic: positions, key: [account, symbol]}]
            queries: [{id: "nav.{account}", from: positions, expression: "sum({quantity} * `{symbol}`)", bound: 0.25%%}]
            """;

    /** Accepted so that every benchmark takes the same command line. */
    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--rates", split = ",", paramLabel = "N", description = "Ticks a second (default: 1000).")
    List<Integer> rates = List.of(1_000);

    @Option(
            names = "--cases",
            split = ",",
            paramLabel = "NAME",
            description = "Of joint and sql-minibatch (default: both).")
    List<String> cases = List.of("joint", "sql-minibatch");

    @Override
    public Integer call() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Ticks a second", "Case", "Cores used", "Results a second", "Behind at the end, s", "Live heap, MB");
        for (int rate : rates) {
            for (String name : cases) {
                try (Broker broker = new Broker()) {
                    measure(rate, name, CONFIG.formatted(broker.address()), table);
                }
            }
        }
        System.out.println("Measured on " + Hardware.describe() + ".\n\n" + table);
        return 0;
    }

    private static void measure(int rate, String name, String yaml, MarkdownTable table) throws IOException {
        Config config = ConfigFile.parse(yaml, List.of());
        Topics.ensure(config, config.tables().get(0));
        Topics.ensure(config);
        boolean sql = !name.equals("joint");
        try (Desk desk = new Desk(config);
                JobProcess job = new JobProcess("4g", yaml, sql)) {
            awaitLoaded(config);
            desk.run(WARM_UP, rate);
            Duration cpu = job.cpu();
            long results = results(config);
            desk.run(WINDOW, rate);
            double cores = (double) job.cpu().minus(cpu).toNanos() / (double) WINDOW.toNanos();
            double perSecond = (double) (results(config) - results) / (double) WINDOW.toSeconds();
            double behind = sql
                    ? Double.NaN
                    : (double) (System.currentTimeMillis()
                                    - job.await(config, stats -> true).time())
                            / 1e3;
            long[] inspected = job.inspect();
            behind = sql ? (double) (desk.ticks - inspected[1]) / rate : behind;
            table.row(
                    rate,
                    name,
                    MarkdownTable.decimal(cores, 2),
                    MarkdownTable.decimal(perSecond, 0),
                    MarkdownTable.decimal(behind, 1),
                    inspected[0]);
        }
    }

    /** The market opens once every account has a value, and results have ceased. */
    private static void awaitLoaded(Config config) {
        for (long before = -1, now = 0; now < ACCOUNTS || now > before; before = now, now = results(config)) {
            LockSupport.parkNanos(SETTLING.toNanos());
        }
    }

    private static long results(Config config) {
        try (org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> offsets =
                Clients.consumer(config.kafka(), Map.of())) {
            List<TopicPartition> partitions = offsets.partitionsFor(Topic.RESULTS.of(config.name())).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            return offsets.endOffsets(partitions).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }

    /** Writes the book, and then prices and trades as their times come. Position p is of account p modulo the accounts. */
    private static final class Desk implements AutoCloseable {
        private final SplittableRandom random = new SplittableRandom(1);
        private final double[] prices = random.doubles(SYMBOLS, 5, 500).toArray();
        private final int[] firstSymbols = random.ints(ACCOUNTS, 0, SYMBOLS).toArray();
        private final int[] quantities = random.ints(POSITIONS, 100, 1_000).toArray();
        private final Producer<byte[], byte[]> producer;
        private final TickWriter writer;
        long ticks;

        Desk(Config config) {
            producer = Clients.producer(config.kafka(), Map.of());
            writer = new TickWriter(config.kafka(), config.name());
            long now = System.currentTimeMillis();
            IntStream.range(0, POSITIONS).forEach(position -> write(position, now));
            IntStream.range(0, SYMBOLS).forEach(symbol -> tick(symbol, now));
            producer.flush();
        }

        void run(Duration time, int rate) {
            long start = System.currentTimeMillis();
            for (long millis = 0; millis < time.toMillis(); millis++) {
                if (millis % SEND_EVERY_MS == 0) {
                    LockSupport.parkUntil(start + millis + SEND_EVERY_MS);
                }
                for (long tick = millis * rate / 1_000; tick < (millis + 1) * rate / 1_000; tick++) {
                    tick(random.nextInt(SYMBOLS), start + millis);
                }
                for (long trade = millis * TRADES_A_SECOND / 1_000;
                        trade < (millis + 1) * TRADES_A_SECOND / 1_000;
                        trade++) {
                    int position = random.nextInt(POSITIONS);
                    quantities[position] = Math.max(1, quantities[position] + random.nextInt(-50, 51));
                    write(position, start + millis);
                }
            }
        }

        @Override
        public void close() {
            try (producer) {
                writer.close();
            }
        }

        private void tick(int symbol, long ts) {
            prices[symbol] *= 1 + STEP * random.nextGaussian();
            writer.send(new Tick("s" + symbol, ts, prices[symbol]));
            ticks++;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The broker is the benchmark's own.
        private void write(int position, long ts) {
            int account = position % ACCOUNTS;
            int symbol = (firstSymbols[account] + 151 * (position / ACCOUNTS)) % SYMBOLS;
            String row = "{\"account\":\"A" + account + "\",\"symbol\":\"s" + symbol + "\",\"quantity\":"
                    + quantities[position] + "}";
            producer.send(new ProducerRecord<>(
                    "positions", null, ts, Integer.toString(position).getBytes(UTF_8), row.getBytes(UTF_8)));
        }
    }
}
