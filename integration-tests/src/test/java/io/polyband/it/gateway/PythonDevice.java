package io.polyband.it.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.it.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/** The Python publisher in a process of its own, on the wall clock. It tells the time that it gave each reading. */
final class PythonDevice implements AutoCloseable {
    private static final String SCRIPT = """
            import json, ssl, sys
            from polyband import Publisher

            with Publisher(%s) as publisher:
                for line in sys.stdin:
                    with publisher._lock:
                        publisher.publish(json.loads(line))
                        print(publisher._filter.time, flush=True)
            """;

    private final Process process;

    /** {@code arguments} are the constructor's, in Python. */
    PythonDevice(String needs, String arguments) {
        ProcessBuilder builder = new ProcessBuilder(Programs.python(needs), "-B", "-c", SCRIPT.formatted(arguments))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .put("PYTHONPATH", Programs.PYTHON_CLIENT.resolve("src").toString());
        process = Programs.start(builder);
    }

    long publish(Map<String, Double> readings) {
        try {
            process.getOutputStream().write((new ObjectMapper().writeValueAsString(readings) + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            return Long.parseLong(
                    Objects.requireNonNull(process.inputReader(UTF_8).readLine(), "the device has ended"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets it close its publisher, and returns its exit status. */
    int finish() throws IOException {
        process.getOutputStream().close();
        return process.onExit().join().exitValue();
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
