package io.polyband.it.family;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.it.Command;
import io.polyband.it.JobTopics;
import io.polyband.it.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A configuration file on the shared broker, for the job and for the commands alike. */
record FamilyJob(Path file) {

    static FamilyJob in(Path folder, String yaml) throws IOException {
        String name = SharedBroker.config("queries: []").name();
        String head = "name: %s\nkafka: {bootstrap-servers: '%s'}\n".formatted(name, SharedBroker.address());
        return new FamilyJob(Files.writeString(folder.resolve("job.yaml"), head + yaml.replace("NAME", name)));
    }

    Config config(String... overrides) {
        return ConfigFile.read(file, List.of(overrides));
    }

    /** Waits until a query is ok, and covers this value. */
    static Result awaitValue(JobTopics topics, String query, double value) {
        return topics.awaitResult(
                query,
                result -> result.status() == Result.Status.OK && Math.abs(result.value() - value) <= result.error());
    }

    static Result awaitStatus(JobTopics topics, String query, Result.Status status) {
        return topics.awaitResult(query, result -> result.status() == status);
    }

    /** What {@code polyband audit} finds. */
    JsonNode audit() throws IOException {
        Command audit = Command.run("audit", file);
        assertThat(audit.out()).as(audit.err()).isNotEmpty();
        return new ObjectMapper().readTree(audit.out());
    }
}
