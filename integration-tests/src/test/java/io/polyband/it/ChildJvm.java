package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.Main;
import io.polyband.cli.shell.LocalBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Java process that starts quickly, writes all its output to one file, and does not outlive the tests. */
public final class ChildJvm implements AutoCloseable {
    private static final List<String> OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx640m",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED");

    private final Process process;
    private final Path log;

    private ChildJvm(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** Starts {@code command}, which is a main class and its arguments, with a new log in {@code folder}. */
    public static ChildJvm start(Path folder, String classPath, Map<String, String> environment, List<String> command) {
        return start(List.of(), folder, classPath, environment, command);
    }

    /** Starts the {@code polyband} command. */
    public static ChildJvm polyband(Path folder, Map<String, String> environment, Object... arguments) {
        return start(
                folder,
                System.getProperty("java.class.path"),
                environment,
                Stream.concat(
                                Stream.of(Main.class.getName()),
                                Stream.of(arguments).map(Object::toString))
                        .toList());
    }

    /** Starts it through a launcher, such as {@code nsenter} and its options. */
    public static ChildJvm start(
            List<String> launcher,
            Path folder,
            String classPath,
            Map<String, String> environment,
            List<String> command) {
        List<String> line = new ArrayList<>(launcher);
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(OPTIONS);
        line.addAll(List.of("-Djava.io.tmpdir=" + folder, "-cp", classPath));
        line.addAll(command);
        try {
            Path log = Files.createTempFile(folder, "process-", ".log");
            ProcessBuilder builder =
                    new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log.toFile());
            builder.environment().putAll(environment);
            Process process = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            return new ChildJvm(process, log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A port on the loopback interface that was free just now. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getAllByName(LocalBroker.HOST)[0])) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitOutput(String text) {
        await().atMost(JobTopics.PATIENCE).until(() -> !process.isAlive() || output().contains(text));
        assertThat(output()).contains(text);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for the process to end, and returns its exit status. */
    public int awaitExit() {
        return awaitExit(JobTopics.PATIENCE);
    }

    public int awaitExit(Duration patience) {
        await().atMost(patience).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    /** Writes to its standard input, which stays open. */
    public void type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Asks it to stop as Ctrl-C does, with its input left open, and returns the exit status. */
    public int interrupt() {
        // A build that runs in the background hands SIGINT on as ignored.
        signal("TERM");
        return awaitExit();
    }

    /** Stops the process where it is while something else happens, as a long pause of its machine would. */
    public void freezeDuring(Runnable meanwhile) {
        signal("STOP");
        try {
            meanwhile.run();
        } finally {
            signal("CONT");
        }
    }

    private void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    @Override
    public void close() {
        kill();
    }
}
