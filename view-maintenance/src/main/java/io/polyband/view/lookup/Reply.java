package io.polyband.view.lookup;

import io.polyband.view.field.Value;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;

/** How the look-up of one key ended. */
public sealed interface Reply {

    /** The service gave the key's record. */
    record Found(Map<String, Value> fields, Version version) implements Reply {
        public Found(Map<String, Value> fields) {
            this(fields, Version.UNKNOWN);
        }
    }

    /**
     * What a service says about the version of a record.
     *
     * @param changedAt when it last changed, in epoch milliseconds
     * @param header the header that asks whether it has changed since, with its {@code value}; empty if there is none
     */
    record Version(OptionalLong changedAt, String header, String value) {
        public static final Version UNKNOWN = new Version(OptionalLong.empty(), "", "");

        public static Version of(OptionalLong changedAt) {
            return new Version(changedAt, "", "");
        }

        public void write(DataOutput out) throws IOException {
            out.writeBoolean(changedAt.isPresent());
            if (changedAt.isPresent()) {
                out.writeLong(changedAt.getAsLong());
            }
            out.writeUTF(header);
            out.writeUTF(value);
        }

        public static Version read(DataInput in) throws IOException {
            return new Version(
                    in.readBoolean() ? OptionalLong.of(in.readLong()) : OptionalLong.empty(),
                    in.readUTF(),
                    in.readUTF());
        }
    }

    /** The service says that there is no such key. */
    record NotFound() implements Reply {}

    /**
     * Nothing was learned about the key.
     *
     * @param reason for the user; it holds no address, header or body, since those may hold secrets
     */
    record Failed(Fault fault, String reason) implements Reply {}

    /** What a failure says about trying again. */
    enum Fault {
        /** It may well pass: a time-out, a lost connection, a 5xx. */
        PASSING,
        /** It is about this key and will recur: a broken body, a missing field. */
        KEY,
        /** The service rejected a request for several keys, which may be for the sake of one. */
        BATCH,
        /** The service turns every request away for now: a rate limit, bad credentials. */
        REFUSED
    }
}
