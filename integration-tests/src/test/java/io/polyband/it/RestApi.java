package io.polyband.it;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** A JobManager's REST interface. */
public record RestApi(String host, int port) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String GROUP = ".polyband.";

    public String idOf(String jobName) throws IOException {
        for (JsonNode job : get("/jobs/overview").path("jobs")) {
            if (job.path("name").asText().equals(jobName)) {
                return job.path("jid").asText();
            }
        }
        throw new AssertionError("no job is named " + jobName);
    }

    /** By the id of each registered TaskManager, how many of its slots are taken. */
    public Map<String, Integer> slotsTaken() throws IOException {
        return get("/taskmanagers")
                .path("taskmanagers")
                .valueStream()
                .collect(Collectors.toMap(
                        manager -> manager.path("id").asText(),
                        manager -> manager.path("slotsNumber").asInt()
                                - manager.path("freeSlots").asInt()));
    }

    /** How often a job was restored from a checkpoint. */
    public int restores(String job) throws IOException {
        return get("/jobs/" + job + "/checkpoints").at("/counts/restored").asInt();
    }

    /** A job's metrics in the group {@code polyband}, each summed over all operators and subtasks. */
    public Map<String, Double> metrics(String job) throws IOException {
        Map<String, Double> sums = new HashMap<>();
        for (JsonNode vertex : get("/jobs/" + job).path("vertices")) {
            String path = "/jobs/" + job + "/vertices/" + vertex.path("id").asText() + "/metrics";
            for (String id : get(path).findValuesAsText("id")) {
                if (id.contains(GROUP)) {
                    sums.merge(
                            id.substring(id.indexOf(GROUP) + GROUP.length()),
                            get(path + "?get=" + id).at("/0/value").asDouble(),
                            Double::sum);
                }
            }
        }
        return sums;
    }

    /** Takes a savepoint of a job that goes on running. Unlike a checkpoint, it commits nothing. */
    public void savepoint(String job, Path folder) throws IOException, InterruptedException {
        String path = "/jobs/" + job + "/savepoints";
        String request = JSON.writeValueAsString(
                Map.of("target-directory", folder.toUri().toString()));
        String answer = send("POST", path, request);
        String progress = path + "/" + JSON.readTree(answer).path("request-id").asText();
        await().atMost(JobTopics.PATIENCE)
                .until(() -> get(progress).path("operation").has("location"));
    }

    public void cancelAll() throws IOException, InterruptedException {
        for (String job : get("/jobs/overview").findValuesAsText("jid")) {
            send("PATCH", "/jobs/" + job, "");
        }
    }

    private String send(String method, String path, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address(path))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, BodyPublishers.ofString(body))
                .build();
        return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
    }

    private URI address(String path) {
        return URI.create("http://" + host + ":" + port + path);
    }

    private JsonNode get(String path) throws IOException {
        try (var body = address(path).toURL().openStream()) {
            return JSON.readTree(body);
        }
    }
}
