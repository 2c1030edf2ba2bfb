package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.polyband.input.Excerpt;
import io.polyband.view.field.Value;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Cached;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.where.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one view's records for the enriched topic, each as one line of JSON in UTF-8. None is too large for a broker
 * with default settings: fields that do not fit are left out, and the record says so.
 */
public final class EnrichedJson {
    private static final JsonFactory JSON = new JsonFactory();
    static final int SHARE_STEPS = 10_000;

    /** With its Kafka key, of 3,000 bytes at most, a record stays below a million bytes. */
    static final int MAX_BYTES = 995_000;

    private static final int LONGEST_REASON = 1_000;

    private final String view;
    private final ViewSpec spec;

    private interface Body {
        void write(JsonGenerator json) throws IOException;
    }

    /** A record around some fields, with the reason why others are missing. */
    private interface WithFields {
        byte[] write(Cached cached, @Nullable String reason);
    }

    public EnrichedJson(String view, ViewSpec spec) {
        this.view = view;
        this.spec = spec;
    }

    /** A key that passes {@code where}. */
    public byte[] row(long windowEnd, Answer.Row row) {
        return fitted(
                row.cached(),
                (cached, reason) -> record("row", json -> {
                    json.writeNumberField("windowEnd", windowEnd);
                    json.writeStringField("key", row.key());
                    json.writeNumberField("count", row.count());
                    writeCached(json, cached, reason);
                }));
    }

    /** The record that closes an evaluation. */
    public byte[] end(Closing answer) {
        return record("end", json -> {
            json.writeNumberField("windowEnd", answer.windowEnd());
            json.writeNumberField("rows", answer.rows());
            if (answer.events() >= 0) {
                json.writeNumberField("events", answer.events());
            }
            json.writeNumberField("missing", answer.missing());
            json.writeNumberField("lookups", answer.lookups());
            json.writeNumberField("estimatedAccuracy", rounded(answer.estimatedAccuracy()));
            json.writeNumberField("candidates", answer.candidates());
            json.writeNumberField("notFound", answer.notFound());
            json.writeNumberField("failed", answer.failed());
            List<String> reasons = new ArrayList<>(answer.reason().isEmpty() ? List.of() : List.of(answer.reason()));
            if (answer.candidates() > spec.maxKeys()) {
                reasons.add("the window has more candidates than max-keys (" + spec.maxKeys() + ")");
            }
            if (spec.accuracy().isPresent()) {
                boolean met = answer.estimatedAccuracy() >= spec.accuracy().getAsDouble();
                json.writeBooleanField("targetMet", met);
                if (!met) {
                    reasons.add("the accuracy target is out of reach in this evaluation");
                }
            }
            if (!reasons.isEmpty()) {
                json.writeStringField("reason", String.join("; ", reasons));
            }
        });
    }

    /** An event whose key has no fields. */
    byte[] event(KeyedEvent event, String reason) {
        return record("event", json -> {
            writeEvent(json, event);
            json.writeNullField("fields");
            json.writeStringField("reason", Excerpt.of(reason, LONGEST_REASON));
        });
    }

    /** An event with its key's cached fields. */
    byte[] event(KeyedEvent event, Cached cached) {
        return fitted(
                cached,
                (kept, reason) -> record("event", json -> {
                    writeEvent(json, event);
                    writeCached(json, kept, reason);
                    Verdict verdict = verdictOf(cached.fields());
                    if (verdict != Verdict.UNKNOWN) {
                        json.writeBooleanField("passes", verdict == Verdict.YES);
                    }
                }));
    }

    /** Unknown unless the fields alone settle it. */
    Verdict verdictOf(Map<String, Value> fields) {
        return spec.where().fields().isEmpty() ? Verdict.UNKNOWN : spec.where().testFields(fields);
    }

    static byte[] objectOf(Map<String, Value> fields) {
        return object(json -> {
            for (Map.Entry<String, Value> field : fields.entrySet()) {
                writeField(json, field);
            }
        });
    }

    private static void writeEvent(JsonGenerator json, KeyedEvent event) throws IOException {
        json.writeNumberField("ts", event.ts());
        json.writeStringField("key", event.key());
        json.writeFieldName("event");
        json.writeRawValue(new String(event.json(), UTF_8));
    }

    /** The record with all fields or, if that is too large, with each in turn for which there is still room. */
    private static byte[] fitted(Cached cached, WithFields record) {
        byte[] whole = record.write(cached, null);
        if (whole.length <= MAX_BYTES) {
            return whole;
        }
        Map<String, Value> kept = new LinkedHashMap<>();
        List<String> leftOut = new ArrayList<>();
        String widestReason = "\0".repeat(2 * LONGEST_REASON);
        int room = MAX_BYTES - record.write(only(Map.of(), cached), widestReason).length;
        for (Map.Entry<String, Value> field : cached.fields().entrySet()) {
            int size = object(json -> writeField(json, field)).length;
            if (size <= room) {
                room -= size;
                kept.put(field.getKey(), field.getValue());
            } else {
                leftOut.add(field.getKey());
            }
        }
        return record.write(
                only(kept, cached),
                "the record would be larger than 1 MB, so " + leftOut.size() + " of its fields are left out: "
                        + Excerpt.of(String.join(", ", leftOut), LONGEST_REASON));
    }

    private static Cached only(Map<String, Value> fields, Cached cached) {
        return new Cached(fields, cached.fetchedAt(), cached.confidence());
    }

    private static void writeCached(JsonGenerator json, Cached cached, @Nullable String reason) throws IOException {
        json.writeObjectFieldStart("fields");
        for (Map.Entry<String, Value> field : cached.fields().entrySet()) {
            writeField(json, field);
        }
        json.writeEndObject();
        json.writeNumberField("fetchedAt", cached.fetchedAt());
        json.writeNumberField("confidence", rounded(cached.confidence()));
        if (reason != null) {
            json.writeStringField("reason", reason);
        }
    }

    private static void writeField(JsonGenerator json, Map.Entry<String, Value> field) throws IOException {
        json.writeFieldName(field.getKey());
        if (field.getValue() instanceof Value.Numeric numeric) {
            json.writeNumber(numeric.exact());
        } else if (field.getValue() instanceof Value.Text text) {
            json.writeString(text.text());
        } else if (field.getValue() instanceof Value.Json nested) {
            json.writeRawValue(nested.text());
        } else if (field.getValue() instanceof Value.Flag flag) {
            json.writeBoolean(flag.set());
        } else {
            json.writeNull();
        }
    }

    /** Rounds a chance to the digits that an estimate can vouch for. */
    private static double rounded(double share) {
        return Math.round(share * SHARE_STEPS) / (double) SHARE_STEPS;
    }

    private byte[] record(String kind, Body body) {
        return object(json -> {
            json.writeStringField("kind", kind);
            json.writeStringField("view", view);
            body.write(json);
        });
    }

    private static byte[] object(Body body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            body.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
