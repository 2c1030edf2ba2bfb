package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.view.field.JsonValues;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.Cached;
import io.polyband.view.local.Replica;
import io.polyband.view.where.Verdict;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the events that have fields, by splicing them with bytes that are made once for each key. Not thread-safe. */
final class EventJson {
    private static final JsonStringEncoder ESCAPER = JsonStringEncoder.getInstance();
    private static final byte[][] CONFIDENCES = IntStream.rangeClosed(0, EnrichedJson.SHARE_STEPS)
            .mapToObj(step ->
                    Double.toString((double) step / EnrichedJson.SHARE_STEPS).getBytes(UTF_8))
            .toArray(byte[][]::new);

    private final EnrichedJson records;
    private final boolean merge;
    private final byte[] start;
    private final ByteBuffer out = ByteBuffer.allocate(EnrichedJson.MAX_BYTES);

    /** The names of the fields that were prepared last, which nearly all keys share, and their spellings as members. */
    private Set<String> names = Set.of();

    private List<String> members = List.of();

    /** A key's fields, with the bytes before an event, between it and its confidence, and after that. */
    @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
    record Prepared(Replica replica, byte[] before, byte[] between, byte[] after, List<String> members) {}

    EventJson(String view, EnrichedJson records, boolean merge) {
        this.records = records;
        this.merge = merge;
        start = ("{\"kind\":\"event\",\"view\":" + quoted(view) + ",\"ts\":").getBytes(UTF_8);
    }

    Prepared prepare(String key, Replica replica) {
        if (!names.equals(replica.fields().keySet())) {
            names = replica.fields().keySet();
            members = names.stream()
                    .map(name -> new String(quoted(name).getBytes(UTF_8), ISO_8859_1))
                    .toList();
        }
        String fields = new String(EnrichedJson.objectOf(replica.fields()), UTF_8);
        Verdict verdict = records.verdictOf(replica.fields());
        String between = merge
                ? fields.substring(1)
                : ",\"fields\":" + fields + ",\"fetchedAt\":" + replica.fetchedAt() + ",\"confidence\":";
        String after = verdict == Verdict.UNKNOWN ? "}" : ",\"passes\":" + (verdict == Verdict.YES) + "}";
        return new Prepared(
                replica,
                (",\"key\":" + quoted(key) + ",\"event\":").getBytes(UTF_8),
                between.getBytes(UTF_8),
                after.getBytes(UTF_8),
                members);
    }

    /** The event's record. Under {@code merge} it is null if the fields do not fit. */
    byte @Nullable [] write(KeyedEvent event, Prepared fields, double confidence) {
        try {
            out.clear();
            if (merge) {
                merge(event.json(), fields);
            } else {
                out.put(start)
                        .put(Long.toString(event.ts()).getBytes(ISO_8859_1))
                        .put(fields.before())
                        .put(event.json());
                out.put(fields.between())
                        .put(CONFIDENCES[(int) Math.round(confidence * EnrichedJson.SHARE_STEPS)])
                        .put(fields.after());
            }
            return Arrays.copyOf(out.array(), out.position());
        } catch (BufferOverflowException tooLarge) {
            Replica replica = fields.replica();
            return merge ? null : records.event(event, new Cached(replica.fields(), replica.fetchedAt(), confidence));
        }
    }

    /** A field takes the place of a member with its name. */
    private void merge(byte[] event, Prepared fields) {
        byte[] kept = event;
        String text = new String(event, ISO_8859_1);
        for (String member : fields.members()) {
            if (text.contains(member)) {
                ObjectNode tree = (ObjectNode) JsonValues.parse(event).orElseThrow();
                kept = tree.remove(fields.replica().fields().keySet())
                        .toString()
                        .getBytes(UTF_8);
                break;
            }
        }
        out.put(kept, 0, kept.length - 1);
        if (!fields.members().isEmpty() && !isEmpty(kept)) {
            out.put((byte) ',');
        }
        out.put(fields.between());
    }

    private static boolean isEmpty(byte[] object) {
        int first = 1;
        while (object[first] == ' ') {
            first++;
        }
        return object[first] == '}';
    }

    private static String quoted(String text) {
        return '"' + new String(ESCAPER.quoteAsString(text)) + '"';
    }
}
