package io.polyband.view.window;

/** The windows [end − size, end) for every end that is a multiple of the slide. All times are in milliseconds. */
public record SlidingWindows(long size, long slide) {
    /** The longest run of empty windows that are all evaluated. */
    private static final int MAX_EMPTY_RUN = 1000;

    public SlidingWindows {
        if (size <= 0 || slide <= 0) {
            throw new IllegalArgumentException("a window's size and slide must be positive");
        }
    }

    /** The first window end after this time. */
    public long endAfter(long time) {
        return (Math.floorDiv(time, slide) + 1) * slide;
    }

    /** The end of the first window that an event at this time has left. */
    public long exitOf(long time) {
        return endAfter(time + size);
    }

    /** The start of the pane that holds this time. All times of a pane are in the same windows. */
    public long paneOf(long time) {
        return (size == slide ? endAfter(time) : Math.max(endAfter(time), exitOf(time) - size)) - slide;
    }

    /**
     * The window to evaluate after {@code end}. Empty windows are evaluated too, since an empty answer is news, but a
     * very long run of them is cut short after the first.
     *
     * @param wasEmpty whether the window at {@code end} had no events
     * @param resume the next window that has events or is still open
     */
    public long following(long end, boolean wasEmpty, long resume) {
        return wasEmpty && (resume - end) / slide > MAX_EMPTY_RUN ? resume : end + slide;
    }

    /** A span of time in slides. */
    public double slides(long millis) {
        return (double) millis / slide;
    }
}
