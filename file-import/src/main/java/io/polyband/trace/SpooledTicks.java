package io.polyband.trace;

/** Ticks in time order that have been put aside, so that they can be read again even if they came through a pipe. */
public interface SpooledTicks extends TickReader {

    /** Goes back to before the first tick. */
    void rewind();
}
