package io.polyband.benchmark.wire;

import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.speed.Broker;
import io.polyband.benchmark.speed.ChildJvm;
import io.polyband.cli.Main;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.config.Config;
import io.polyband.feed.TickJson;
import io.polyband.mqtt.MqttBroker;
import io.polyband.tls.Tls;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A fleet of simulated pumps over MQTT on one gateway, with both brokers and the job on the same machine. */
@Command(name = "gateway", description = "The load of a fleet of simulated pumps on one gateway.")
public final class GatewayBenchmark implements Callable<Integer> {
    private static final int SLICES = 20;

    @Option(names = "--devices", description = "How many pumps (default: ${DEFAULT-VALUE}).")
    int count = 5_000;

    @Option(names = "--seconds", description = "The length of each phase (default: ${DEFAULT-VALUE}).")
    int seconds = 60;

    private record Phase(String label, long from, long to, Duration cpu, long made) {
        long perSecond(long count) {
            return count * 1_000 / (to - from);
        }

        long count(List<ConsumerRecord<byte[], byte[]>> records) {
            return records.stream()
                    .filter(record -> record.timestamp() >= from && record.timestamp() < to)
                    .count();
        }
    }

    private final List<LightDevice> devices = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        try (DataFolder folder = DataFolder.temporary();
                Broker kafka = new Broker();
                MosquittoProcess mosquitto = new MosquittoProcess(Files.createDirectories(folder.kafka()));
                Plant plant = new Plant(folder.kafka(), "plant", kafka.address(), mosquitto.url())) {
            Process gateway = ChildJvm.start("256m", Main.class, "gateway", plant.file.toString());
            try {
                MqttBroker broker = MqttBroker.at(mosquitto.url(), MqttBroker.Version.V3, null, null, Tls.DEFAULT);
                for (int number = 0; number < count; number++) {
                    devices.add(new LightDevice(broker, plant.config.name(), number));
                }
                List<Phase> phases = List.of(
                        run("The pumps start, one by one", gateway, true),
                        run("The next " + seconds + " s", gateway, false),
                        run("The last " + seconds + " s", gateway, false));
                Thread.sleep(2_000);
                print(plant, phases);
            } finally {
                gateway.destroyForcibly().onExit().join();
            }
        }
        return 0;
    }

    private Phase run(String label, Process gateway, boolean starting) {
        long from = System.currentTimeMillis();
        Duration cpu = gateway.info().totalCpuDuration().orElseThrow();
        long made = made();
        long start = System.nanoTime();
        for (int slice = 0; slice < seconds * SLICES; slice++) {
            LockSupport.parkNanos(start + slice * 1_000_000_000L / SLICES - System.nanoTime());
            long running = starting ? (slice + 1L) * count / ((long) seconds * SLICES) : count;
            for (int number = 0; number < running; number++) {
                if (number % SLICES == slice % SLICES) {
                    devices.get(number).read();
                } else {
                    devices.get(number).keepUp();
                }
            }
        }
        return new Phase(
                label,
                from,
                System.currentTimeMillis(),
                gateway.info().totalCpuDuration().orElseThrow().minus(cpu),
                made() - made);
    }

    private long made() {
        return devices.stream().mapToLong(LightDevice::statements).sum();
    }

    private void print(Plant plant, List<Phase> phases) {
        Config config = plant.config;
        List<long[]> arrivals = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : Follower.readAll(config.kafka(), Topic.TICKS.of(config.name()))) {
            new TickJson()
                    .decode(null, record.value(), 0, Long.MAX_VALUE).stream()
                            .filter(tick -> !tick.isGone())
                            .forEach(tick -> arrivals.add(new long[] {tick.ts(), record.timestamp() - tick.ts()}));
        }
        List<ConsumerRecord<byte[], byte[]>> late = Follower.readAll(config.kafka(), Topic.LATE.of(config.name()));
        List<ConsumerRecord<byte[], byte[]>> bands = Follower.readAll(config.kafka(), Topic.BANDS.of(config.name()));
        MarkdownTable table = new MarkdownTable(
                "Phase",
                "Statements a second",
                "Bands a second",
                "Gateway's cores",
                "Median delay, ms",
                "99%, ms",
                "Late");
        for (Phase phase : phases) {
            long[] delays = arrivals.stream()
                    .filter(arrival -> arrival[0] >= phase.from() && arrival[0] < phase.to())
                    .mapToLong(arrival -> arrival[1])
                    .sorted()
                    .toArray();
            table.row(
                    phase.label(),
                    phase.perSecond(phase.made()),
                    phase.perSecond(phase.count(bands)),
                    MarkdownTable.decimal((double) phase.cpu().toMillis() / (phase.to() - phase.from()), 2),
                    delays[delays.length / 2],
                    delays[delays.length * 99 / 100],
                    phase.count(late));
        }
        Collection<Double> ok =
                plant.okShares(phases.get(phases.size() - 1).to()).values();
        System.out.printf(
                Locale.ROOT,
                "%,d simulated pumps, on %s.%n%n%s%nOf %,d statements, Kafka has %,d. The %,d queries were ok for %.2f%% of their time.%n",
                count,
                Hardware.describe(),
                table,
                made(),
                arrivals.size(),
                ok.size(),
                100 * ok.stream().mapToDouble(Double::doubleValue).average().orElseThrow());
    }
}
