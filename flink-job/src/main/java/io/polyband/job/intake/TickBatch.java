package io.polyband.job.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.clock.Progress;
import io.polyband.filter.Tick;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reader's ticks for one lane, packed into bytes.
 *
 * @param refused the ticks whose records became dead letters
 * @param loss what the reader has found lost, after these ticks
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record TickBatch(
        int lane, int reader, byte[] ticks, List<RawRecord> origins, List<Refused> refused, Progress.Loss loss) {
    private static final byte[] EMPTY = {};

    /** Set in a tick's name length if a band and a time of validity follow. */
    private static final int FILTERED_AT_SOURCE = 1 << 31;

    /** Set in a tick's name length if the index of its record follows. */
    private static final int HAS_ORIGIN = 1 << 30;

    private static final int MOST_BYTES_BESIDE_NAME = 3 * Integer.BYTES + 4 * Long.BYTES;

    /** An item of a record that could not be read. */
    public record Refused(String item, String reason) {}

    /** Takes a batch's ticks. */
    public interface Receiver {
        /** Takes a tick, the rank of its partition, and its record if that was sent along. */
        void accept(Tick tick, int rank, @Nullable RawRecord origin);
    }

    public void forEach(Names names, Receiver each) {
        ByteBuffer in = ByteBuffer.wrap(ticks);
        while (in.hasRemaining()) {
            int header = in.getInt();
            int length = header & ~(FILTERED_AT_SOURCE | HAS_ORIGIN);
            String item = names.of(ticks, in.position(), length);
            in.position(in.position() + length);
            boolean filtered = (header & FILTERED_AT_SOURCE) != 0;
            each.accept(
                    new Tick(
                            item,
                            in.getLong(),
                            in.getDouble(),
                            filtered ? in.getDouble() : 0,
                            filtered ? in.getLong() : 0),
                    in.getInt(),
                    (header & HAS_ORIGIN) == 0 ? null : origins.get(in.getInt()));
        }
    }

    /** Gathers one lane's ticks, batch after batch. Not thread-safe. */
    public static final class Builder {
        private final int lane;
        private final List<RawRecord> origins = new ArrayList<>();
        private final List<Refused> refused = new ArrayList<>();
        private ByteBuffer out = ByteBuffer.allocate(4096);

        public Builder(int lane) {
            this.lane = lane;
        }

        /** Adds a tick, and with it its record if one is given. */
        @SuppressWarnings("ReferenceEquality") // The ticks of one record come one after another.
        public void add(Tick tick, int rank, @Nullable RawRecord origin) {
            byte[] name = tick.item().getBytes(UTF_8);
            if (out.remaining() < name.length + MOST_BYTES_BESIDE_NAME) {
                out = ByteBuffer.allocate(2 * (out.capacity() + name.length)).put(out.flip());
            }
            boolean plain = tick.validForMs() == 0;
            out.putInt(name.length | (plain ? 0 : FILTERED_AT_SOURCE) | (origin == null ? 0 : HAS_ORIGIN))
                    .put(name)
                    .putLong(tick.ts())
                    .putDouble(tick.value());
            if (!plain) {
                out.putDouble(tick.band()).putLong(tick.validForMs());
            }
            out.putInt(rank);
            if (origin != null) {
                if (origins.isEmpty() || origins.get(origins.size() - 1) != origin) {
                    origins.add(origin);
                }
                out.putInt(origins.size() - 1);
            }
        }

        void add(Refused tick) {
            refused.add(tick);
        }

        public boolean isEmpty() {
            return out.position() == 0 && refused.isEmpty();
        }

        /** The batch of the ticks added since the last one. */
        public TickBatch build(int reader, Progress.Loss loss) {
            byte[] ticks = isEmpty() ? EMPTY : Arrays.copyOf(out.array(), out.position());
            TickBatch batch = new TickBatch(lane, reader, ticks, List.copyOf(origins), List.copyOf(refused), loss);
            refused.clear();
            out.clear();
            origins.clear();
            return batch;
        }
    }

    /** Turns bytes into names, reusing the strings of recent ones and so their hash codes. Not thread-safe. */
    public static final class Names {
        private static final int SLOTS = 1 << 16;

        private final byte[][] encoded = new byte[SLOTS][];
        private final String[] decoded = new String[SLOTS];

        String of(byte[] bytes, int start, int length) {
            int hash = 0;
            for (int index = start; index < start + length; index++) {
                hash = 257 * hash + bytes[index];
            }
            int slot = (hash * 0x9E3779B9) >>> Short.SIZE;
            byte[] known = encoded[slot];
            if (known == null || !Arrays.equals(known, 0, known.length, bytes, start, start + length)) {
                encoded[slot] = Arrays.copyOfRange(bytes, start, start + length);
                decoded[slot] = new String(bytes, start, length, UTF_8);
            }
            return decoded[slot];
        }
    }
}
