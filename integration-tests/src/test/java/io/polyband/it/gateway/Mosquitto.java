package io.polyband.it.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real MQTT broker on loopback, which keeps its sessions in a folder. */
final class Mosquitto implements AutoCloseable {
    private final int port = ChildJvm.freePort();
    private final Path file;
    private final Path log;
    private Process process;

    Mosquitto(Path folder, String... options) throws IOException {
        log = folder.resolve("mosquitto.log");
        file = Files.writeString(folder.resolve("mosquitto.conf"), """
                user %s
                persistence true
                persistence_location %s/
                listener %d 127.0.0.1
                allow_anonymous true
                %s
                """.formatted(
                        System.getProperty("user.name"), folder, port, String.join("\n", options)));
        start();
    }

    String url() {
        return "mqtt://127.0.0.1:" + port;
    }

    void start() throws IOException {
        process = Programs.start(new ProcessBuilder(Programs.find("mosquitto"), "-c", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        await().atMost(JobTopics.PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(log).contains(" running"));
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() {
        stop();
    }
}
