package io.polyband.it.gateway;

import static org.awaitility.Awaitility.await;

import io.polyband.cli.gateway.Gateway;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.feed.BandRecord;
import io.polyband.feed.TickJson;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A job's file on the shared broker, from which gateways start. */
final class Site implements AutoCloseable {
    final Path file;
    final Config config;
    final JobTopics topics;

    Site(Path folder, String yaml) throws IOException {
        String name = SharedBroker.config("queries: []").name();
        file = Files.writeString(
                folder.resolve(name + ".yaml"),
                "name: %s\nkafka: {bootstrap-servers: \"%s\"}\n%s".formatted(name, SharedBroker.address(), yaml));
        config = ConfigFile.read(file, List.of());
        topics = new JobTopics(config);
    }

    String job() {
        return config.name();
    }

    /** Settings are as for {@code --set}, below {@code gateway}. */
    Gateway gateway(String... settings) {
        List<String> overrides = Stream.concat(Stream.of("http.listen=0"), Stream.of(settings))
                .map(setting -> "gateway." + setting)
                .toList();
        return Gateway.start(config, ConfigFile.readGateway(file, overrides));
    }

    void sendBand(String item, double width) {
        long now = System.currentTimeMillis();
        topics.sendRaw(Topic.BANDS, item, new BandRecord(item, Band.fixed(width), now * 1000, now, now).toJson());
    }

    /** What the ticks topic holds of an item. */
    List<Tick> ticksOf(String item) {
        return ticks().stream().filter(tick -> tick.item().equals(item)).toList();
    }

    List<Tick> ticks() {
        return topics.records(Topic.TICKS).stream()
                .flatMap(record -> new TickJson()
                        .decode(record.key(), record.value(), record.timestamp(), Long.MAX_VALUE).stream())
                .toList();
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(JobTopics.PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .until(condition);
    }

    @Override
    public void close() {
        topics.close();
    }
}
