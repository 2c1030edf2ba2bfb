package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.polyband.config.view.ViewSettings;
import io.polyband.input.BadInputException;
import io.polyband.job.intake.EventFormat;
import io.polyband.source.EventDecoder;
import io.polyband.view.join.KeyedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads a view's events, one for each of their keys.
 *
 * @param skipped the names under which views publish into the events' topic; looking those up would never end
 */
record ViewEvents(ViewSettings view, List<String> skipped) implements EventFormat {
    /** Leaves room for the fields within Kafka's default limit of 1 MB for a record. */
    private static final int MAX_PASSED_BYTES = 512 << 10;

    private static final int MAX_COPIED_BYTES = 16 << 20;
    private static final byte[] NO_JSON = {};

    @Override
    public String name() {
        return "view." + view.id();
    }

    @Override
    public Decoder decoder() {
        EventDecoder decoder = new EventDecoder(requireNonNull(view.events()));
        List<Pattern> published = skipped.stream().map(ViewEvents::namesFrom).toList();
        long wait = view.onMiss() == null ? Long.MAX_VALUE : view.onMiss().toMillis();
        return (record, now, latestAllowed) -> {
            List<KeyedEvent> events = new ArrayList<>(1);
            long copied = 0;
            for (EventDecoder.Event event :
                    decoder.decode(record.key(), record.value(), record.timestamp(), latestAllowed)) {
                byte[] json = json(event);
                copied += (long) json.length * event.keys().size();
                checkSizes(json.length, copied);
                for (String key : event.keys()) {
                    if (published.isEmpty()
                            || published.stream()
                                    .noneMatch(name -> name.matcher(key).matches())) {
                        events.add(new KeyedEvent(asStored(key), event.ts(), json, now - record.timestamp() > wait));
                    }
                }
            }
            return events;
        };
    }

    private byte[] json(EventDecoder.Event event) {
        byte[] json = view.emit() == ViewSettings.Emit.EVENTS ? event.json().get() : NO_JSON;
        if (view.merges() && json[0] != '{') {
            throw new BadInputException(
                    "under merge, an event must be a JSON object, to which the fields can be added");
        }
        return json;
    }

    /** UTF-8 cannot hold half a surrogate pair, and a key must have the same lane after it has been sent. */
    private static String asStored(String key) {
        for (int index = 0; index < key.length(); index++) {
            if (Character.isSurrogate(key.charAt(index))) {
                return new String(key.getBytes(UTF_8), UTF_8);
            }
        }
        return key;
    }

    private static void checkSizes(long bytes, long copied) {
        if (bytes > MAX_PASSED_BYTES) {
            throw new BadInputException("under emit: events, an event may have at most " + MAX_PASSED_BYTES + " bytes");
        }
        if (copied > MAX_COPIED_BYTES) {
            throw new BadInputException(
                    "under emit: events, an event goes out once for each of its keys, and these copies may have at most "
                            + MAX_COPIED_BYTES + " bytes together");
        }
    }

    /** Every gap holds the same key, so only the first is searched for. */
    private static Pattern namesFrom(String template) {
        String[] fixed = template.split(Pattern.quote(ViewSettings.KEY), -1);
        StringBuilder regex = new StringBuilder(Pattern.quote(fixed[0]));
        for (int gap = 1; gap < fixed.length; gap++) {
            regex.append(gap == 1 ? "(?<key>.+)" : "\\k<key>").append(Pattern.quote(fixed[gap]));
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }
}
