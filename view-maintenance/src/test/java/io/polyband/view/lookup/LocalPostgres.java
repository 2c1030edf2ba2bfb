package io.polyband.view.lookup;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, from the machine's binaries. Without them a test is skipped, or in CI fails. */
public final class LocalPostgres implements AutoCloseable {
    public static final String USER = "polyband";
    public static final String PASSWORD = "s3cret-for-tests";

    /** PostgreSQL refuses to run as root. */
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path binaries = findBinaries();
    private final Path home;
    private final int port;

    public LocalPostgres() throws IOException {
        home = Files.createTempDirectory("polyband-postgres");
        Files.writeString(home.resolve("password"), PASSWORD);
        if (ROOT) {
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        port = freePort();
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                USER,
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        start();
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    int port() {
        return port;
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(), USER, PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public void start() throws IOException {
        String options = "-p " + port
                + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off -c wal_level=logical";
        run("pg_ctl", "-D", "data", "-l", "server.log", "-o", options, "-w", "start");
    }

    public void stop() throws IOException {
        run("pg_ctl", "-D", "data", "-m", "fast", "-w", "stop");
    }

    @Override
    public void close() throws IOException {
        stop();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = home.resolve("command.log");
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + Files.readString(output));
        }
    }

    private static Path findBinaries() {
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                                .map(Path::of),
                        Stream.of(versions)
                                .sorted(Comparator.reverseOrder())
                                .map(version -> version.toPath().resolve("bin")))
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst();
        String absent = "PostgreSQL is not installed: initdb is neither on the PATH nor in /usr/lib/postgresql/*/bin";
        if (found.isEmpty()) {
            assumeTrue(System.getenv("CI") != null, absent);
        }
        return found.orElseThrow(() -> new IllegalStateException(absent));
    }
}
