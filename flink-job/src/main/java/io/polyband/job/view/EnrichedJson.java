package io.polyband.job.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.polyband.input.Excerpt;
import io.polyband.view.field.Value;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Cached;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.Requester;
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
    private static final double SHARE_STEPS = 10_000;

    /** With its Kafka key, of 3,000 bytes at most, a record stays below a million bytes. */
    private static final int MAX_BYTES = 995_000;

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

    /** The record that closes an evaluation, after {@code rows} rows. */
    public byte[] end(Answer answer, int rows, Requester.Report report) {
        return end(answer, rows, report, null);
    }

    /** The same, with the reason why a field was not published as a tick, if one was not. */
    byte[] end(Answer answer, int rows, Requester.Report report, @Nullable String unpublished) {
        return record("end", json -> {
            json.writeNumberField("windowEnd", answer.windowEnd());
            json.writeNumberField("rows", rows);
            json.writeNumberField("missing", answer.missing());
            json.writeNumberField("lookups", report.lookups());
            json.writeNumberField("estimatedAccuracy", rounded(answer.estimatedAccuracy()));
            json.writeNumberField("candidates", answer.candidates());
            json.writeNumberField("notFound", answer.notFound());
            json.writeNumberField("failed", report.failed());
            List<String> reasons = new ArrayList<>();
            if (report.problem() != null) {
                reasons.add(Excerpt.of(report.problem(), LONGEST_REASON));
            } else if (answer.doubt() != null) {
                reasons.add(Excerpt.of(answer.doubt(), LONGEST_REASON));
            }
            if (unpublished != null) {
                reasons.add(unpublished);
            }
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

    /** An event with its key's cached fields, if there are any. The event's record must be valid JSON. */
    byte[] event(ViewInput.Event event, @Nullable Cached cached) {
        Body head = json -> {
            json.writeNumberField("ts", event.ts());
            json.writeStringField("key", event.key());
            json.writeFieldName("event");
            json.writeRawValue(event.record());
        };
        if (cached == null) {
            return record("event", json -> {
                head.write(json);
                json.writeNullField("fields");
            });
        }
        Verdict verdict = spec.where().testFields(cached.fields());
        return fitted(
                cached,
                (kept, reason) -> record("event", json -> {
                    head.write(json);
                    writeCached(json, kept, reason);
                    if (verdict != Verdict.UNKNOWN && !spec.where().fields().isEmpty()) {
                        json.writeBooleanField("passes", verdict == Verdict.YES);
                    }
                }));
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
        } else if (field.getValue() instanceof Value.Flag flag) {
            json.writeBoolean(flag.set());
        } else {
            json.writeNull();
        }
    }

    /** Rounds a chance to the digits that an estimate can vouch for. */
    private static double rounded(double share) {
        return Math.round(share * SHARE_STEPS) / SHARE_STEPS;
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
