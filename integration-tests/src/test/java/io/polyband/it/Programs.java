package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Other programs that tests need. A test is skipped on a machine without one, except in CI. */
public final class Programs {
    public static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();
    public static final Path PYTHON_CLIENT = REPOSITORY.resolve("clients/python");

    private Programs() {}

    public static String find(String name) {
        Optional<Path> found = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), name);
        return found.orElseThrow().toString();
    }

    /** A Python that can import these. */
    public static String python(String... modules) {
        String python = find("python3");
        for (String module : modules) {
            require(
                    start(new ProcessBuilder(python, "-c", "import " + module))
                                    .onExit()
                                    .join()
                                    .exitValue()
                            == 0,
                    module);
        }
        return python;
    }

    /** Runs a program that must succeed, and returns its output. */
    public static String run(Path folder, Object... command) {
        Process process = start(
                new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
                        .directory(folder.toFile())
                        .redirectErrorStream(true));
        String output = process.inputReader(UTF_8).lines().collect(Collectors.joining("\n"));
        assertThat(process.onExit().join().exitValue())
                .as("%s%n%s", List.of(command), output)
                .isZero();
        return output;
    }

    /** Starts a process that does not outlive the tests. */
    public static Process start(ProcessBuilder builder) {
        try {
            Process process = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes {@code own.pem} and {@code own.key} for 127.0.0.1. The certificate is its own authority. */
    public static void certify(Path folder) {
        certify(folder, "127.0.0.1");
    }

    /** The same for another address. */
    public static void certify(Path folder, String address) {
        String options = "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout own.key -out own.pem -subj /CN=test"
                + " -addext subjectAltName=IP:" + address;
        run(
                folder,
                Stream.concat(Stream.of(find("openssl")), Stream.of(options.split(" ", -1)))
                        .toArray());
    }

    public static void require(boolean present, String what) {
        assumeTrue(present || System.getenv("CI") != null, "this test needs " + what);
        assertThat(present).as("CI has " + what).isTrue();
    }
}
