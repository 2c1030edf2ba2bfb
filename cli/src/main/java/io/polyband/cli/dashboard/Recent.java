package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.record.DeadLetter;
import java.util.ArrayDeque;
import java.util.Deque;

/** The last few dead letters and changes of alerts. */
final class Recent {
    private static final int KEPT = 20;

    private final Deque<JsonNode> letters = new ArrayDeque<>();
    private final Deque<JsonNode> changes = new ArrayDeque<>();
    private long deadLetters;

    /** It is kept without its original bytes, which can be large. */
    void add(DeadLetter letter) {
        deadLetters++;
        keep(
                letters,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("from", letter.topic() + " " + letter.partition() + "@" + letter.offset())
                        .put("reason", letter.reason())
                        .put("record", letter.text()));
    }

    void addChange(JsonNode change) {
        if (changes.stream().noneMatch(known -> known.path("id").equals(change.path("id")))) {
            keep(changes, change);
        }
    }

    /** Counts dead letters that are too old to be read. */
    void skipDeadLetters(long count) {
        deadLetters += count;
    }

    long deadLetters() {
        return deadLetters;
    }

    void write(ObjectNode json) {
        json.putObject("deadLetters")
                .put("total", deadLetters)
                .putArray("recent")
                .addAll(letters);
        json.putArray("alerts").addAll(changes);
    }

    private static void keep(Deque<JsonNode> list, JsonNode newest) {
        list.addFirst(newest);
        if (list.size() > KEPT) {
            list.removeLast();
        }
    }
}
