package io.polyband.view.estimate;

/**
 * When a value is expected to change, in slides from now.
 *
 * @param first its first change after the last look-up; not positive if that has passed
 * @param next its first change after now
 */
public record Expiry(double first, double next) {
    /** Of a value of this age, if it changes at every multiple of the interval after its look-up. */
    public static Expiry ofInterval(double interval, double age) {
        return new Expiry(interval - age, interval - age % interval);
    }
}
