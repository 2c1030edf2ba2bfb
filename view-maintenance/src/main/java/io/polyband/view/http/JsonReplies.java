package io.polyband.view.http;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.view.field.ChangeTimes;
import io.polyband.view.field.JsonValues;
import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply;
import java.net.http.HttpHeaders;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the records in the body of a successful response. */
final class JsonReplies {
    /** How an element of {@code errors} says that there is no such key. */
    private static final Pattern ABSENCE =
            Pattern.compile("(?i)not[ _-]?found|could not find|no such|does not exist|\"(status|code)\":\"?404\\b");

    private final JsonLayout layout;
    private final HttpHeaders headers;
    private final JsonNode root;

    JsonReplies(JsonLayout layout, Transport.Response response) throws Setback {
        this.layout = layout;
        headers = response.headers();
        root = JsonValues.parse(response.body())
                .orElseThrow(() -> new Setback(Reply.Fault.KEY, "the response is not valid JSON"));
    }

    /** The reply for the one key that was asked for. */
    Reply single() {
        if (hasNoField(root)) {
            if (saysNotFound()
                    || (!hasErrors() && layout.fields().values().stream().allMatch(this::endsInNull))) {
                return new Reply.NotFound();
            }
        } else if (isMarkedNotFound()) {
            return new Reply.NotFound();
        }
        return reply(root);
    }

    /** The records by the keys that the service gives them. */
    Map<String, JsonNode> records(JsonLayout.Records place) throws Setback {
        JsonNode records = root.at(place.at());
        Map<String, JsonNode> byKey = new LinkedHashMap<>();
        if (place.key() == null && records.isObject()) {
            records.properties().forEach(record -> byKey.put(record.getKey(), record.getValue()));
        } else if (place.key() != null && records.isArray()) {
            for (JsonNode record : records) {
                JsonNode key = record.at(place.key());
                if (!key.isValueNode() && !record.isNull()) {
                    throw new Setback(Reply.Fault.KEY, "a record in the response has no key at " + place.key());
                }
                byKey.put(key.asText(), record);
            }
        } else if (records.isArray()) {
            throw new Setback(
                    Reply.Fault.KEY,
                    "the response has an array of records at '" + place.at()
                            + "'; say with 'key' where a record has its key");
        } else if (!saysNotFound()) {
            throw new Setback(
                    Reply.Fault.KEY,
                    "the response has no " + (place.key() == null ? "object" : "array") + " of records at '"
                            + place.at() + "'" + (hasErrors() ? ", but errors" : ""));
        }
        byKey.values().removeIf(JsonNode::isNull);
        return byKey;
    }

    /** Whether the service reports an error that may be why a record is left out. */
    boolean isPartial() {
        return hasErrors() && !saysNotFound();
    }

    /** An absent field is null. A record with none of the fields is more likely an error in disguise. */
    Reply reply(JsonNode record) {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (Map.Entry<String, String> field : layout.fields().entrySet()) {
            Value value = JsonValues.valueOf(record.at(field.getValue()));
            if (value.isTooLong() || (fields.isEmpty() && hasNoField(record))) {
                String fault = value.isTooLong() ? "has over-long text for" : "has no field";
                return new Reply.Failed(
                        Reply.Fault.KEY,
                        "the response " + fault + " '" + field.getKey() + "' at " + field.getValue()
                                + (hasErrors() ? ", but errors" : ""));
            }
            fields.put(field.getKey(), value);
        }
        return new Reply.Found(fields, Reply.Version.of(changedAt(record)));
    }

    private OptionalLong changedAt(JsonNode record) {
        String place = layout.changedAt();
        if (place == null) {
            return OptionalLong.empty();
        }
        return place.startsWith("/")
                ? ChangeTimes.of(JsonValues.valueOf(record.at(place)))
                : PauseHeaders.date(headers.firstValue(place).orElse(""));
    }

    private boolean hasNoField(JsonNode record) {
        return layout.fields().values().stream()
                .allMatch(pointer -> record.at(pointer).isMissingNode());
    }

    /** Whether the way to a field ends at a null, as in <code>{"data": {"user": null}}</code>. */
    private boolean endsInNull(String pointer) {
        JsonPointer way = JsonPointer.compile(pointer);
        while (root.at(way).isMissingNode() && way.head() != null) {
            way = way.head();
        }
        return root.at(way).isNull();
    }

    private boolean hasErrors() {
        return !root.path("errors").isEmpty();
    }

    private boolean saysNotFound() {
        return root.isNull()
                || isMarkedNotFound()
                || (hasErrors()
                        && root.path("errors")
                                .valueStream()
                                .allMatch(error ->
                                        ABSENCE.matcher(error.toString()).find()));
    }

    private boolean isMarkedNotFound() {
        return layout.notFound().stream()
                .filter(sign -> sign.startsWith("/"))
                .map(root::at)
                .anyMatch(mark -> mark.isContainerNode()
                        ? !mark.isEmpty()
                        : !Set.of("", "false").contains(mark.asText("")));
    }
}
