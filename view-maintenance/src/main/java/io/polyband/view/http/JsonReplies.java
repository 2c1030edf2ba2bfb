package io.polyband.view.http;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.polyband.view.field.ChangeTimes;
import io.polyband.view.field.JsonValues;
import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply;
import java.net.http.HttpHeaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the records in the body of a successful response. */
final class JsonReplies {
    /** The whole of an error's code or message, if it says that there is no such key. Longer texts also tell of hosts and tables that are not found. */
    private static final Pattern ABSENCE =
            Pattern.compile("(?i)(\\w+[ _])?not[ _-]?found( error)?\\.?|no such (user|key|id|record)|404");

    private static final List<String> ERROR_PARTS =
            List.of("", "/type", "/code", "/title", "/status", "/message", "/extensions/code");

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
                    || (!hasErrors() && layout.fields().values().stream().allMatch(this::endsInNothing))) {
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

    /** The address of the next page, from the body or else from a {@code Link} header. */
    Optional<String> nextPage(JsonLayout.Records place) {
        return place.next() == null
                ? Addresses.nextPage(headers)
                : Optional.ofNullable(root.at(place.next()).textValue()).filter(link -> !link.isEmpty());
    }

    /** The first field that a record does not have at all. */
    Optional<String> lacking(JsonNode record) {
        return layout.fields().entrySet().stream()
                .filter(field -> record.at(field.getValue()).isMissingNode())
                .map(field -> "'" + field.getKey() + "' at " + field.getValue())
                .findFirst();
    }

    /** Whether the service reports an error that may be why a record or a field is left out. */
    boolean isPartial() {
        return hasErrors() && !saysNotFound();
    }

    /** An absent field is null, unless the response has errors. A record with none of the fields is more likely an error in disguise. */
    Reply reply(JsonNode record) {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (Map.Entry<String, String> field : layout.fields().entrySet()) {
            Value value = JsonValues.valueOf(record.at(field.getValue()));
            if (value.isTooLong() || (value instanceof Value.Null && (hasNoField(record) || isPartial()))) {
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
        if (place.startsWith("/")) {
            return ChangeTimes.of(JsonValues.valueOf(record.at(place)));
        }
        // A header speaks of the whole response, and not of any one record in it.
        Optional<String> header =
                headers.firstValue(place).filter(any -> record.equals(root) && layout.batch() == null);
        return header.isPresent()
                ? PauseHeaders.date(header.get())
                : ChangeTimes.of(JsonValues.valueOf(record.path(place)));
    }

    private boolean hasNoField(JsonNode record) {
        return layout.fields().values().stream()
                .allMatch(pointer -> record.at(pointer).isMissingNode());
    }

    /** Whether the way to a field ends at a null or an empty list, as in <code>{"data": {"user": null}}</code>. */
    private boolean endsInNothing(String pointer) {
        JsonPointer way = JsonPointer.compile(pointer);
        while (root.at(way).isMissingNode() && way.head() != null) {
            way = way.head();
        }
        return root.at(way).isNull() || (root.at(way).isArray() && root.at(way).isEmpty());
    }

    private boolean hasErrors() {
        return errors().findAny().isPresent()
                || Stream.of("success", "ok")
                        .anyMatch(flag -> BooleanNode.FALSE.equals(root.get(flag)) && isEnvelope());
    }

    private Stream<JsonNode> errors() {
        return Stream.of("errors", "error")
                .filter(any -> isEnvelope())
                .map(root::path)
                .filter(JsonReplies::isSet)
                .flatMap(errors -> errors.isArray() ? errors.valueStream() : Stream.of(errors));
    }

    /** A response with a field at its top is the record itself, whose members may have any names. */
    private boolean isEnvelope() {
        return layout.fields().values().stream()
                .noneMatch(pointer ->
                        pointer.lastIndexOf('/') == 0 && !root.at(pointer).isMissingNode());
    }

    /** A pointer under {@code not-found} takes the place of guessing from the errors. */
    private boolean saysNotFound() {
        if (layout.notFound().stream().anyMatch(sign -> sign.startsWith("/"))) {
            return root.isNull() || isMarkedNotFound();
        }
        return root.isNull()
                || (errors().findAny().isPresent()
                        && errors().allMatch(error -> ERROR_PARTS.stream()
                                .anyMatch(part ->
                                        ABSENCE.matcher(error.at(part).asText()).matches())));
    }

    private boolean isMarkedNotFound() {
        return layout.notFound().stream()
                .filter(sign -> sign.startsWith("/"))
                .map(root::at)
                .anyMatch(JsonReplies::isSet);
    }

    private static boolean isSet(JsonNode mark) {
        return mark.isContainerNode()
                ? !mark.isEmpty()
                : !Set.of("", "false", "0").contains(mark.asText(""));
    }
}
