package io.polyband.view.schedule;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a key's last look-ups saw. Immutable.
 *
 * @param timed whether the service tells when a value changed. Each stretch then starts at a change and holds no other.
 * @param stretches the oldest first
 */
public record Timeline(boolean timed, List<Stretch> stretches) {
    public static final Timeline EMPTY = new Timeline(false, List.of());

    private static final int MOST_STRETCHES = 32;
    private static final int MOST_CHANGE_TIMES = 8;

    /** Change times that are this close are the same one. */
    private static final double ROUNDING = 1e-6;

    /**
     * A time in which the value changed at least once, or not at all.
     *
     * @param atRandom the logarithm of its likelihood, as it was foretold by the model of random changes
     */
    public record Stretch(double from, double to, boolean changed, double atRandom) {
        double length() {
            return to - from;
        }
    }

    /** After a look-up that tells only whether the value has changed. */
    public Timeline after(double gap, boolean changed, double atRandom) {
        List<Stretch> all = shifted(gap, false);
        if (!changed && !all.isEmpty() && !all.get(all.size() - 1).changed()) {
            prolong(all, atRandom);
        } else {
            all.add(new Stretch(-gap, 0, changed, atRandom));
        }
        return new Timeline(false, last(MOST_STRETCHES, all));
    }

    /** After a look-up that tells how long ago the value changed. */
    public Timeline afterTimed(double gap, double changedAgo, double atRandom) {
        List<Stretch> all = shifted(gap, true);
        all.removeIf(belied -> belied.from() > -changedAgo + ROUNDING);
        if (!all.isEmpty() && all.get(all.size() - 1).from() > -changedAgo - ROUNDING) {
            prolong(all, atRandom);
        } else {
            all.add(new Stretch(-changedAgo, 0, false, atRandom));
        }
        return new Timeline(true, last(MOST_CHANGE_TIMES, all));
    }

    private static void prolong(List<Stretch> all, double atRandom) {
        Stretch last = all.remove(all.size() - 1);
        all.add(new Stretch(last.from(), 0, false, last.atRandom() + atRandom));
    }

    private List<Stretch> shifted(double gap, boolean nowTimed) {
        List<Stretch> all = new ArrayList<>();
        if (timed == nowTimed) {
            stretches.forEach(
                    old -> all.add(new Stretch(old.from() - gap, old.to() - gap, old.changed(), old.atRandom())));
        }
        return all;
    }

    private static List<Stretch> last(int most, List<Stretch> all) {
        return List.copyOf(all.subList(Math.max(0, all.size() - most), all.size()));
    }

    double longestQuiet() {
        return stretches.stream()
                .filter(some -> !some.changed())
                .mapToDouble(Stretch::length)
                .max()
                .orElse(0);
    }

    /** The logarithm of this timeline's likelihood, if changes come at random. */
    double atRandom() {
        return stretches.stream().mapToDouble(Stretch::atRandom).sum();
    }

    public void write(DataOutput out) throws IOException {
        out.writeBoolean(timed);
        out.writeByte(stretches.size());
        for (Stretch stretch : stretches) {
            out.writeDouble(stretch.from());
            out.writeDouble(stretch.to());
            out.writeBoolean(stretch.changed());
            out.writeDouble(stretch.atRandom());
        }
    }

    public static Timeline read(DataInput in) throws IOException {
        boolean timed = in.readBoolean();
        List<Stretch> stretches = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            stretches.add(new Stretch(in.readDouble(), in.readDouble(), in.readBoolean(), in.readDouble()));
        }
        return new Timeline(timed, stretches);
    }
}
