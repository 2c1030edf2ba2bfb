package io.polyband.filter;

import java.util.Map;

/** What a filter must remember through a restart, beside its items. The times are {@link Long#MIN_VALUE} for none.
 *
 * @param droppedUntil the newest time of a tick that was dropped for lack of room, or the clock at a loss
 * @param lostUntil ticks that were deleted unread may be as late as this
 * @param missed for each {@linkplain TickPatterns#signature kind} of family, the newest time of a tick that it may have missed
 */
public record FilterTimes(long clock, long droppedUntil, long lostUntil, Map<String, Long> missed) {
    public FilterTimes(long clock, long droppedUntil, long lostUntil) {
        this(clock, droppedUntil, lostUntil, Map.of());
    }

    public static final FilterTimes NONE = new FilterTimes(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);
}
