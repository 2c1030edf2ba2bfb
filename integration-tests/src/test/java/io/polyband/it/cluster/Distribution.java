package io.polyband.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.it.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Starts Flink's processes, as its scripts do. The lib folder holds what Flink's distribution holds and nothing
 * else, so a job runs only if its jar is complete. With {@code -Dflink.lib=FOLDER} it is a real distribution's.
 */
final class Distribution implements AutoCloseable {
    /** The jars on the tests' class path that make up {@code flink-dist}, and the logging that lies beside it. */
    private static final Pattern JARS = Pattern.compile("(flink-(?!connector-kafka|job)|log4j-|slf4j-api"
            + "|commons-(cli|collections|compress|io|lang3|math3|text)-|kryo|minlog|reflectasm|objenesis|javassist"
            + "|jsr305|snakeyaml-engine|snappy-java|lz4-java|frocksdbjni|async-profiler).*\\.jar");

    /** Without Flink's scripts, every size must be given. */
    private static final String OPTIONS = """
            taskmanager.numberOfTaskSlots: 4
            taskmanager.cpu.cores: 2
            taskmanager.memory.task.heap.size: 384m
            taskmanager.memory.task.off-heap.size: 64m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.network.min: 64m
            taskmanager.memory.network.max: 64m
            taskmanager.memory.managed.size: 128m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            pekko.ask.timeout: 90s
            pekko.tcp.timeout: 90s
            pekko.lookup.timeout: 90s
            pekko.startup-timeout: 90s
            metrics.fetcher.update-interval: 500ms
            parallelism.default: 2
            """;

    private static final String LOGGING = """
            appender.console.type = Console
            appender.console.name = console
            appender.console.layout.type = PatternLayout
            appender.console.layout.pattern = %d %-5level %logger: %msg%n
            rootLogger.level = info
            rootLogger.appenderRef.console.ref = console
            """;

    private final Path home;
    private final Path lib;
    private final List<ChildJvm> processes = new ArrayList<>();

    /** A place to run Flink's processes: what starts them there, and the folder with their options. */
    final class Node {
        private final List<String> launcher;
        private final Path conf;
        private final List<String> jvmOptions;

        private Node(List<String> launcher, Path conf, List<String> jvmOptions) {
            this.launcher = launcher;
            this.conf = conf;
            this.jvmOptions = jvmOptions;
        }

        /** Returns once it leads, or stands by. */
        ChildJvm startJobManager() {
            ChildJvm started = startServer("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
            started.awaitOutput("Rest endpoint listening");
            return started;
        }

        ChildJvm startTaskManager() {
            return startServer("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
        }

        ChildJvm startZooKeeper(int port) throws IOException {
            Path file = Files.writeString(
                    conf.resolve("zoo.cfg"), "clientPort=%d\ndataDir=%s\n".formatted(port, conf.resolve("zookeeper")));
            return start(
                    Map.of(),
                    "org.apache.flink.runtime.zookeeper.FlinkZooKeeperQuorumPeer",
                    List.of("--zkConfigFile", file.toString(), "--peerId", "1"));
        }

        /** Starts the {@code flink} command. */
        ChildJvm flink(Map<String, String> environment, String... arguments) {
            Map<String, String> all = new HashMap<>(environment);
            all.put("FLINK_CONF_DIR", conf.toString());
            return start(all, "org.apache.flink.client.cli.CliFrontend", List.of(arguments));
        }

        private ChildJvm startServer(String mainClass) {
            return start(Map.of(), mainClass, List.of("--configDir", conf.toString()));
        }

        private ChildJvm start(Map<String, String> environment, String mainClass, List<String> arguments) {
            ChildJvm process = ChildJvm.start(
                    launcher,
                    conf,
                    conf + File.pathSeparator + lib.resolve("*"),
                    environment,
                    Stream.of(jvmOptions, List.of(mainClass), arguments)
                            .flatMap(List::stream)
                            .toList());
            processes.add(process);
            return process;
        }
    }

    Distribution(Path home) throws IOException {
        this.home = home;
        lib = Files.createDirectories(home.resolve("lib"));
        String real = System.getProperty("flink.lib");
        if (real != null) {
            addToLib(Path.of(real));
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            String name = new File(entry).getName();
            // A distribution keeps its reporters outside lib.
            if (real != null
                    ? name.startsWith("flink-metrics-prometheus")
                    : JARS.matcher(name).matches()) {
                link(Path.of(entry));
            }
        }
    }

    Node node(String name, List<String> launcher, String options, String... jvmOptions) throws IOException {
        Path conf = Files.createDirectories(home.resolve(name));
        Files.writeString(conf.resolve("config.yaml"), OPTIONS + options);
        Files.writeString(conf.resolve("log4j2.properties"), LOGGING);
        return new Node(launcher, conf, List.of(jvmOptions));
    }

    /** Adds a folder's jars for the processes that start from now on. */
    void addToLib(Path folder) throws IOException {
        try (Stream<Path> jars = Files.list(folder)) {
            for (Path jar : jars.toList()) {
                link(jar);
            }
        }
    }

    void assertNoProcessLogged(String secret) {
        assertThat(processes).isNotEmpty().noneMatch(process -> process.output().contains(secret));
    }

    @Override
    public void close() {
        processes.forEach(ChildJvm::kill);
    }

    private void link(Path jar) throws IOException {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar.toAbsolutePath());
    }
}
