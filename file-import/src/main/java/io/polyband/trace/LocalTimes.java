package io.polyband.trace;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;

/**
 * Places a file's local times in their zone. When summer time ends, an hour of local times comes twice. Such a time
 * is taken as the first of the two that continues the file's direction.
 */
final class LocalTimes {
    private final ZoneId zone;
    private final String zoneInWords;
    private boolean started;
    private long previous;
    private long step;
    private boolean inRepeatedHour;
    private long repeated;

    LocalTimes(ZoneId zone) {
        this.zone = zone;
        this.zoneInWords = "dates in " + (zone.equals(ZoneOffset.UTC) ? "UTC (see --zone)" : zone.getId());
    }

    long toMillis(LocalDateTime local) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        inRepeatedHour = change != null && change.isOverlap();
        long millis = local.atZone(zone).toInstant().toEpochMilli();
        if (change != null && inRepeatedHour) {
            repeated++;
            millis = choose(millis, local.toInstant(change.getOffsetAfter()).toEpochMilli());
        }
        if (started && millis != previous) {
            step = millis - previous;
        }
        started = true;
        previous = millis;
        return millis;
    }

    /** In hourly data the same local time twice in a row is the two hours; in finer data it is one instant. */
    private long choose(long earlier, long later) {
        boolean hourly = Math.abs(step) >= later - earlier;
        if (step < 0) {
            return later < previous || (later == previous && !hourly) ? later : earlier;
        }
        return !started || earlier > previous || (earlier == previous && !hourly) ? earlier : later;
    }

    boolean inRepeatedHour() {
        return inRepeatedHour;
    }

    String describeZone() {
        return zoneInWords;
    }

    String describeRepeats() {
        return repeated == 0
                ? ""
                : "; " + Words.count(repeated, "time")
                        + " in the hour that ends summer time, placed by the rows' order";
    }
}
