package io.polyband.benchmark.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Mosquitto on loopback, with no limit on what it queues. */
final class MosquittoProcess implements AutoCloseable {
    private final int port = Meter.freePort();
    private final Process process;

    MosquittoProcess(Path folder) throws IOException {
        Path options = Files.write(
                folder.resolve("mosquitto.conf"),
                List.of(
                        "listener " + port + " " + Meter.HOST,
                        "allow_anonymous true",
                        "max_queued_messages 0",
                        "set_tcp_nodelay true",
                        "connection_messages false"));
        Path debian = Path.of("/usr/sbin/mosquitto");
        try {
            process = new ProcessBuilder(
                            Files.exists(debian) ? debian.toString() : "mosquitto", "-c", options.toString())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new BadInputException("this benchmark needs Mosquitto: " + e.getMessage(), e);
        }
        if (process.inputReader(UTF_8).lines().noneMatch(line -> line.endsWith(" running"))) {
            throw new IOException("Mosquitto did not start");
        }
    }

    int port() {
        return port;
    }

    String url() {
        return "mqtt://" + Meter.HOST + ":" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
