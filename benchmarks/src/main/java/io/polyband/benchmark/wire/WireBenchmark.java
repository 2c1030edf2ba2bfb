package io.polyband.benchmark.wire;

import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.cli.gateway.Gateway;
import io.polyband.topic.Clients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One pump's readings, sent in every way at once, each through a {@link Meter}. All pumps start together. */
@Command(
        name = "wire",
        description = "The TCP bytes of one simulated pump in a fleet, by each way to send its readings.")
public final class WireBenchmark implements Callable<Integer> {
    private static final int SMALL_FLEET = 10;
    private static final String RAW_TOPIC = "plant.readings";

    private record Pump(SimulatedPump readings, Sender sender) {}

    private record Row(String label, Plant plant, String device, Meter meter) {}

    @Option(names = "--seconds", description = "How long the pumps run (default: ${DEFAULT-VALUE}).")
    int seconds = 600;

    @Option(names = "--fleet", description = "How many pumps the job has (default: ${DEFAULT-VALUE}).")
    int fleet = 200;

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private final List<Pump> pumps = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        try {
            DataFolder folder = keep(DataFolder.temporary());
            Path files = Files.createDirectories(folder.kafka().resolveSibling("wire"));
            List<Meter> toKafka = new ArrayList<>();
            EmbeddedKafka kafka = keep(meteredKafka(folder, toKafka));
            MosquittoProcess mosquitto = keep(new MosquittoProcess(files));
            Plant plant = start(new Plant(files, "plant", kafka.address(), mosquitto.url()));
            Plant small = start(new Plant(files, "small", kafka.address(), mosquitto.url()));
            try (Admin admin = Clients.admin(plant.config.kafka())) {
                admin.createTopics(List.of(new NewTopic(RAW_TOPIC, 1, (short) 1)))
                        .all()
                        .get();
            }
            addMeasured(plant, small, mosquitto.port(), toKafka);
            fill(plant, fleet, mosquitto);
            fill(small, SMALL_FLEET, mosquitto);
            run();
            print();
        } finally {
            pumps.parallelStream().forEach(pump -> pump.sender().close().run());
            while (!open.isEmpty()) {
                open.pop().close();
            }
        }
        return 0;
    }

    private void addMeasured(Plant plant, Plant small, int mqtt, List<Meter> toKafka) throws IOException {
        Way everyRecord = (meter, job, device) -> Sender.plainMqtt(meter.port(), job, device);
        Way overMqtt = (meter, job, device) -> Sender.viaGateway("mqtt://" + meter.address(), job, device);
        Way overKafka = (meter, job, device) -> Sender.viaKafka(meter.address(), job, device);
        measure("MQTT, one record a second", plant, new Meter(mqtt), false, everyRecord);
        measure(
                "MQTT, hand-set deadbands",
                plant,
                new Meter(mqtt),
                false,
                (meter, job, device) -> everyRecord.open(meter, job, device).withDeadbands());
        measure("MQTT, publisher", plant, new Meter(mqtt), false, overMqtt);
        measure("MQTT, publisher, fleet of " + SMALL_FLEET, small, new Meter(mqtt), false, overMqtt);
        measure(
                "HTTP, publisher",
                plant,
                new Meter(plant.httpPort()),
                false,
                (meter, job, device) -> Sender.viaGateway("http://" + meter.address(), job, device));
        measure(
                "Kafka, one record a second",
                plant,
                toKafka.get(0),
                false,
                (meter, job, device) -> Sender.plainKafka(meter.address(), RAW_TOPIC, device));
        measure("Kafka, publisher", plant, toKafka.get(1), false, overKafka);
        measure("Kafka, publisher, fleet of " + SMALL_FLEET, small, toKafka.get(2), false, overKafka);
        measure("Noisy: MQTT, one record a second", plant, new Meter(mqtt), true, everyRecord);
        measure(
                "Noisy: MQTT, hand-set deadbands",
                plant,
                new Meter(mqtt),
                true,
                (meter, job, device) -> everyRecord.open(meter, job, device).withDeadbands());
        measure("Noisy: MQTT, publisher", plant, new Meter(mqtt), true, overMqtt);
    }

    private interface Way {
        Sender open(Meter meter, String job, String device);
    }

    private void measure(String label, Plant plant, Meter meter, boolean noisy, Way way) {
        String device = nextName();
        rows.add(new Row(label, plant, device, keep(meter)));
        pumps.add(new Pump(new SimulatedPump(0, noisy), way.open(meter, plant.config.name(), device)));
    }

    private void fill(Plant plant, int size, MosquittoProcess mosquitto) {
        for (long count = rows.stream().filter(row -> row.plant().equals(plant)).count(); count < size; count++) {
            Sender sender = Sender.viaGateway(mosquitto.url(), plant.config.name(), nextName());
            pumps.add(new Pump(new SimulatedPump(pumps.size(), false), sender));
        }
    }

    private String nextName() {
        return String.format(Locale.ROOT, "pump%03d", pumps.size());
    }

    /** The pumps' readings are spread over each second. */
    private void run() {
        long start = System.nanoTime();
        for (int second = 0; second < seconds; second++) {
            for (int index = 0; index < pumps.size(); index++) {
                LockSupport.parkNanos(
                        start + (long) (1e9 * (second + (double) index / pumps.size())) - System.nanoTime());
                pumps.get(index)
                        .sender()
                        .send()
                        .accept(pumps.get(index).readings().read(second));
            }
        }
    }

    private void print() {
        List<Meter.Count> counts = rows.stream().map(row -> row.meter().count()).toList();
        long end = System.currentTimeMillis();
        Map<Plant, Map<String, Double>> ok = new HashMap<>();
        MarkdownTable table = new MarkdownTable("Way", "Up", "Down", "Bytes", "Of the first row", "Packets", "Time ok");
        for (int index = 0; index < rows.size(); index++) {
            Row row = rows.get(index);
            Meter.Count count = counts.get(index);
            Double power = ok.computeIfAbsent(row.plant(), plant -> plant.okShares(end))
                    .get("power." + row.device());
            table.row(
                    row.label(),
                    count.up(),
                    count.down(),
                    count.total(),
                    MarkdownTable.decimal(100.0 * count.total() / counts.get(0).total(), 1) + "%",
                    count.bursts(),
                    power == null ? "" : MarkdownTable.decimal(100 * power, 2) + "%");
        }
        System.out.printf(
                Locale.ROOT, "%,d simulated pumps for %d s, on %s.%n%n%s", fleet, seconds, Hardware.describe(), table);
    }

    private Plant start(Plant plant) throws InterruptedException {
        Gateway gateway = keep(Gateway.start(keep(plant).config, plant.gatewaySettings()));
        while (gateway.connectedShares() == 0) {
            Thread.sleep(50);
        }
        return plant;
    }

    /** A client goes where the broker says, so each meter needs a listener that advertises it. */
    private static EmbeddedKafka meteredKafka(DataFolder folder, List<Meter> meters) throws IOException {
        int port = Meter.freePort();
        String controller = Meter.HOST + ":" + Meter.freePort();
        StringBuilder listeners = new StringBuilder("CLIENTS://" + Meter.HOST + ":" + port);
        StringBuilder advertised = new StringBuilder(listeners);
        StringBuilder protocols = new StringBuilder("CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT");
        for (String name : List.of("ONE", "TWO", "THREE")) {
            int own = Meter.freePort();
            Meter meter = new Meter(own);
            meters.add(meter);
            listeners.append(",%s://%s:%d".formatted(name, Meter.HOST, own));
            advertised.append(",%s://%s".formatted(name, meter.address()));
            protocols.append(",%s:PLAINTEXT".formatted(name));
        }
        return EmbeddedKafka.start(
                folder.kafka(),
                port,
                Map.of(
                        "listeners",
                        listeners + ",CONTROLLER://" + controller,
                        "advertised.listeners",
                        advertised.toString(),
                        "listener.security.protocol.map",
                        protocols.toString(),
                        "controller.quorum.voters",
                        "1@" + controller));
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        return resource;
    }
}
