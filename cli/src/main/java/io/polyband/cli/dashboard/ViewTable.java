package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.polyband.config.view.ViewSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The configured views, each with the record that closed its latest evaluation. */
final class ViewTable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<ViewSettings> views;
    private final Map<String, JsonNode> latest = new HashMap<>();

    ViewTable(List<ViewSettings> views) {
        this.views = views;
    }

    void add(byte[] record) {
        // Nearly all records are rows or events, and this spares parsing them.
        if (new String(record, StandardCharsets.ISO_8859_1).contains("\"end\"")) {
            JsonNode json = parse(record);
            if (json.path("kind").asText().equals("end")) {
                latest.put(json.path("view").asText(), json);
            }
        }
    }

    private static JsonNode parse(byte[] record) {
        try {
            return JSON.readTree(record);
        } catch (IOException e) {
            return MissingNode.getInstance(); // Readers skip what they do not know.
        }
    }

    void write(Metrics metrics) {
        metrics.add("view_estimated_accuracy", "Of a view's last evaluation.", "view", figure("estimatedAccuracy"));
        metrics.add("view_missing", "Keys without a value in a view's last evaluation.", "view", figure("missing"));
    }

    private Map<String, Double> figure(String field) {
        return latest.entrySet().stream()
                .filter(view -> view.getValue().path(field).isNumber())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, view -> view.getValue().path(field).asDouble()));
    }

    void write(ArrayNode json) {
        for (ViewSettings view : views) {
            json.addObject()
                    .put("id", view.id())
                    .put("budget", view.upkeep().budget())
                    .put("target", view.upkeep().accuracy())
                    .set("last", latest.get(view.id()));
        }
    }
}
