package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.polyband.cli.snapshot.Snapshot;
import java.net.HttpURLConnection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a snapshot page by page. It keeps the last few that were begun, so that all of one's pages are of one time. Thread-safe. */
final class ResultPages {
    private static final int KEPT = 16;

    private final Map<String, Snapshot> begun = new LinkedHashMap<>();

    synchronized Reply answer(@Nullable Snapshot newest, Parameters given) {
        String asked = given.text("snapshot");
        Snapshot snapshot = asked.isEmpty() ? newest : begun.get(asked);
        if (snapshot == null) {
            return asked.isEmpty()
                    ? Reply.refusal(
                            HttpURLConnection.HTTP_UNAVAILABLE,
                            "The job has not yet said how far its results have come.")
                    : Reply.refusal(
                            HttpURLConnection.HTTP_GONE,
                            "These pages are no longer kept. Start again at /api/results.");
        }
        int size = snapshot.entries().size();
        int from = given.number("from", 0, 0, size);
        int to = Math.min(size, from + given.limit());
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("ts", snapshot.ts()).put("total", size);
        ArrayNode results = json.putArray("results");
        snapshot.entries()
                .subList(from, to)
                .forEach(entry -> results.addRawValue(new RawValue(new String(entry.record(), UTF_8))));
        return Reply.json(json.put(
                "next",
                to == size
                        ? null
                        : "/api/results?snapshot=" + keep(snapshot, asked) + "&from=" + to + "&limit="
                                + given.limit()));
    }

    private String keep(Snapshot snapshot, String asked) {
        String name = asked.isEmpty() ? snapshot.ts() + "-" + System.identityHashCode(snapshot) : asked;
        begun.remove(name);
        begun.put(name, snapshot);
        if (begun.size() > KEPT) {
            begun.remove(begun.keySet().iterator().next());
        }
        return name;
    }
}
