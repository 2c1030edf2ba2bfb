package io.polyband.job.view;

import io.polyband.job.state.Parts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the evaluation of a view keeps beside its tables, its estimates and its windows.
 *
 * @param spentOn the latest window for which keys have been chosen
 * @param source the {@linkplain ViewParts#source digest} of what the values were fetched from; empty in format 1
 * @param preloaded that of the preload that has been completed, or empty
 * @param copied that of the settings under which the joins have their copies, or empty
 * @param spent the look-ups of the windows that have not been answered, by their ends
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
record Header(
        long spentOn,
        byte[] limiter,
        String source,
        String preloaded,
        String copied,
        Map<Long, Integer> spent,
        List<ViewInput.Wanted> misses) {
    static final Header NONE = new Header(Long.MIN_VALUE, new byte[0], "", "", "", Map.of(), List.of());

    void write(DataOutput out) throws IOException {
        out.writeLong(spentOn);
        out.writeInt(limiter.length);
        out.write(limiter);
        out.writeUTF(source);
        out.writeUTF(preloaded);
        out.writeUTF(copied);
        out.writeInt(spent.size());
        for (Map.Entry<Long, Integer> window : spent.entrySet()) {
            out.writeLong(window.getKey());
            out.writeInt(window.getValue());
        }
        Parts.writeList(misses, ViewInput.Wanted::write, out);
    }

    static Header read(Stored.Input in) throws IOException {
        long spentOn = in.readLong();
        byte[] limiter = new byte[in.readInt()];
        in.readFully(limiter);
        if (in.format == 1) {
            return new Header(spentOn, limiter, "", "", "", Map.of(), List.of());
        }
        return new Header(
                spentOn,
                limiter,
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                readSpent(in),
                Parts.readList(ViewInput.Wanted::read, in));
    }

    private static Map<Long, Integer> readSpent(DataInput in) throws IOException {
        Map<Long, Integer> spent = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            spent.put(in.readLong(), in.readInt());
        }
        return spent;
    }
}
