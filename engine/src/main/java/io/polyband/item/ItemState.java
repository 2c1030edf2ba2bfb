package io.polyband.item;

import org.jspecify.annotations.Nullable;

/**
 * An item as the filter has it. The counts are since the job last started or was restored.
 *
 * @param ts the time of its last tick that has taken effect, or {@link Long#MIN_VALUE}
 * @param value NaN if it has no tick, or reported none
 * @param refusal why the last of its refused ticks was refused
 * @param read whether some query reads it
 */
public record ItemState(
        String item,
        long ts,
        double value,
        long late,
        long refused,
        @Nullable String refusal,
        boolean read) {
    /** An item of which nothing is known. */
    public static ItemState unseen(String item, boolean read) {
        return new ItemState(item, Long.MIN_VALUE, Double.NaN, 0, 0, null, read);
    }

    public boolean hasTicked() {
        return ts != Long.MIN_VALUE;
    }

    /** Whether a record with its name has come, be it only one that was refused. */
    public boolean isSeen() {
        return hasTicked() || refused > 0 || late > 0;
    }
}
