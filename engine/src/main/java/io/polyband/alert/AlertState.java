package io.polyband.alert;

import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What must be remembered of one alert.
 *
 * @param announced its last announced verdict, with the threshold of that time
 * @param decided whether it has ever been {@code yes} or {@code no}
 * @param pending the result since which another verdict has held
 */
public record AlertState(
        Judgement.Ruling announced,
        boolean decided,
        long changes,
        @Nullable Judgement pending) {
    /** An alert starts as {@code no}, and that is no change. */
    static AlertState first(Judgement.Ruling ruling, long changes) {
        return new AlertState(withVerdict(ruling, Alert.Verdict.NO), false, changes, null);
    }

    /** The state after a result that has only this alert's ruling. */
    AlertState then(Judgement result) {
        Judgement.Ruling ruling = result.rulings().get(0);
        boolean nowDecided = decided || ruling.verdict() != Alert.Verdict.UNCERTAIN;
        if (!nowDecided || ruling.verdict() == announced.verdict()) {
            return new AlertState(withVerdict(ruling, announced.verdict()), nowDecided, changes, null);
        }
        if (pending == null || pending.rulings().get(0).verdict() != ruling.verdict()) {
            return new AlertState(announced, true, changes, result);
        }
        Judgement.Ruling begun = pending.rulings().get(0);
        return new AlertState(
                announced,
                true,
                changes,
                pending.only(new Judgement.Ruling(
                        begun.alert(), begun.above(), begun.threshold(), ruling.holdMs(), begun.verdict())));
    }

    /** The change that ends an alert which has gone with this result, unless it was {@code no}. */
    Optional<AlertChange> end(Judgement result) {
        Judgement cause = new Judgement(
                result.query(),
                result.ts(),
                Result.Status.REMOVED,
                Double.NaN,
                Double.NaN,
                result.status() == Result.Status.REMOVED ? result.reason() : "the query no longer has this alert",
                result.keys(),
                List.of(withVerdict(announced, Alert.Verdict.UNCERTAIN)));
        return announced.verdict() == Alert.Verdict.NO
                ? Optional.empty()
                : Optional.of(new AlertChange(cause, announced.verdict(), changes + 1));
    }

    private static Judgement.Ruling withVerdict(Judgement.Ruling ruling, Alert.Verdict verdict) {
        return new Judgement.Ruling(ruling.alert(), ruling.above(), ruling.threshold(), ruling.holdMs(), verdict);
    }
}
