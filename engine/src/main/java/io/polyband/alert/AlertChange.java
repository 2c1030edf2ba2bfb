package io.polyband.alert;

import io.polyband.query.Alert;

/**
 * A new verdict that has held for long enough.
 *
 * @param cause the result with which it began, and in that only this alert's ruling
 * @param previous the verdict that was announced before
 * @param number counts the alert's changes
 */
public record AlertChange(Judgement cause, Alert.Verdict previous, long number) {
    public Judgement.Ruling ruling() {
        return cause.rulings().get(0);
    }
}
