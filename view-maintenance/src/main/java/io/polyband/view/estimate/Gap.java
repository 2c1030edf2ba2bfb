package io.polyband.view.estimate;

/**
 * A stretch of time beside a key's last look-up. Times are in slides of the window.
 *
 * @param from its start, counted from the look-up
 * @param slides its length
 * @param events the key's events in it
 */
public record Gap(double from, double slides, double events) {
    /** What has passed since the look-up. */
    public Gap(double slides, double events) {
        this(0, slides, events);
    }

    /** The last part of this gap. */
    Gap last(double length) {
        return new Gap(from + slides - length, length, events * length / slides);
    }
}
