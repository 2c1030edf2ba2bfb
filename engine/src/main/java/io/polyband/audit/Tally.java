package io.polyband.audit;

import io.polyband.audit.Finding.Stretch;
import java.util.function.Consumer;

/** The time that an audit has reached, and what it has counted so far. The unit is one query at one tick time. */
final class Tally {
    /** A time, and how many distinct tick times the audit had passed before it. */
    record Mark(long ts, long tickTimes) {}

    final Consumer<Finding> findings;
    long now = Long.MIN_VALUE;
    long tickTimes;
    boolean ended;

    long checked;
    long ok;
    long beforeFirstResult;
    long violations;
    long unchecked;

    Tally(Consumer<Finding> findings) {
        this.findings = findings;
    }

    Mark mark() {
        return new Mark(now, tickTimes);
    }

    Stretch stretchSince(Mark start) {
        return new Stretch(start.ts(), now, ended);
    }

    /** A stretch counts for each tick time in it, and once if it lies between two. */
    long weightSince(Mark start) {
        return Math.max(1, tickTimes - start.tickTimes());
    }
}
