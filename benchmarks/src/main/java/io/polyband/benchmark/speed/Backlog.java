package io.polyband.benchmark.speed;

import io.polyband.filter.Tick;
import java.util.Iterator;

/** Ticks without end, in the order of their times. */
interface Backlog {
    /** The first ticks, the same at every call. */
    Iterator<Tick> ticks(long count);

    /** How many ticks are no later than an event time. */
    long ticksUpTo(long time);
}
