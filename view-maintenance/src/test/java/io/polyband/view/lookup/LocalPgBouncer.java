package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real PgBouncer in transaction mode, whose clients all share one session. Without it a test is skipped, or in CI fails. */
public final class LocalPgBouncer implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");

    private final int port;
    private final Process process;

    public LocalPgBouncer(LocalPostgres database, Path folder) throws IOException {
        assumeTrue(Files.isExecutable(PROGRAM) || System.getenv("CI") != null, "PgBouncer is not installed");
        port = LocalPostgres.freePort();
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d user=%s password=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                """.formatted(
                        database.port(), LocalPostgres.USER, LocalPostgres.PASSWORD, port));
        List<String> command = new ArrayList<>(List.of(PROGRAM.toString(), settings.toString()));
        command.addAll(1, LocalPostgres.ROOT ? List.of("--user=postgres") : List.of());
        Path log = folder.resolve("pgbouncer.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Client.PATIENT)
                .untilAsserted(() -> assertThat(log).content().contains("process up"));
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
