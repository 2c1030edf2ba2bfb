package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A configuration file on the shared broker, for the job and for the commands alike. */
public record JobFile(Path file) {

    public static JobFile in(Path folder, String yaml) throws IOException {
        String name = SharedBroker.config("queries: []").name();
        String head = "name: %s\nkafka: {bootstrap-servers: '%s'}\n".formatted(name, SharedBroker.address());
        return new JobFile(Files.writeString(folder.resolve("job.yaml"), head + yaml.replace("NAME", name)));
    }

    public Config config(String... overrides) {
        return ConfigFile.read(file, List.of(overrides));
    }

    /** Waits until a query is ok, and covers this value. */
    public static Result awaitValue(JobTopics topics, String query, double value) {
        return topics.awaitResult(
                query,
                result -> result.status() == Result.Status.OK && Math.abs(result.value() - value) <= result.error());
    }

    public static Result awaitStatus(JobTopics topics, String query, Result.Status status) {
        return topics.awaitResult(query, result -> result.status() == status);
    }

    /** What {@code polyband audit} finds. */
    public JsonNode audit() throws IOException {
        Command audit = Command.run("audit", file);
        assertThat(audit.out()).as(audit.err()).isNotEmpty();
        return new ObjectMapper().readTree(audit.out());
    }
}
