package io.polyband.device;

import io.polyband.feed.Json;
import io.polyband.filter.Tick;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** A device's statements on their way to a gateway. Those of one moment share a frame. Not thread-safe. */
public final class Outbox {
    /** A message takes no further frame once it has this many bytes. */
    private static final int MESSAGE_BYTES = 32 << 10;

    private record Head(long ts, long validFor, String revision) {}

    private record Frame(Head head, Map<String, Tick> statements) {}

    private final Deque<Frame> waiting = new ArrayDeque<>();

    /** How many frames at the front are in the message that was last handed out. */
    private int underWay;

    private int size;

    public void add(Tick statement, String revision) {
        Head head = new Head(statement.ts(), statement.validForMs(), revision);
        if (waiting.size() == underWay || !waiting.getLast().head().equals(head)) {
            waiting.add(new Frame(head, new LinkedHashMap<>()));
        }
        size += waiting.getLast().statements().put(statement.item(), statement) == null ? 1 : 0;
    }

    /** How many statements have not been {@linkplain #confirm confirmed}. */
    public int size() {
        return size;
    }

    /** The oldest frames, one on each line. They stay until they are confirmed. */
    public byte[] message() {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        underWay = 0;
        for (Iterator<Frame> frames = waiting.iterator();
                frames.hasNext() && message.size() < MESSAGE_BYTES;
                underWay++) {
            if (underWay > 0) {
                message.write('\n');
            }
            message.writeBytes(write(frames.next()));
        }
        return message.toByteArray();
    }

    /** Lets go of the last message's frames. */
    public void confirm() {
        for (; underWay > 0; underWay--) {
            size -= waiting.remove().statements().size();
        }
    }

    private static byte[] write(Frame frame) {
        return Json.object(json -> {
            json.writeNumberField("ts", frame.head().ts());
            json.writeNumberField("for", frame.head().validFor());
            if (!frame.head().revision().isEmpty()) {
                json.writeStringField("rev", frame.head().revision());
            }
            for (Tick statement : frame.statements().values()) {
                json.writeArrayFieldStart(statement.item());
                if (Double.isNaN(statement.value())) {
                    json.writeNull();
                } else {
                    json.writeNumber(statement.value());
                }
                json.writeNumber(statement.band());
                json.writeEndArray();
            }
        });
    }
}
