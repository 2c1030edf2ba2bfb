package io.polyband.alert;

import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Picks from a shard's results those that say something new of an alert. Not thread-safe. */
public final class VerdictLog {
    private final Consumer<Judgement> out;
    private final Map<String, List<Judgement.Ruling>> last = new HashMap<>();

    public VerdictLog(Consumer<Judgement> out) {
        this.out = out;
    }

    /**
     * Takes a result, and the alerts of its query.
     *
     * @param opening whether a run starts with it. The query may then have had alerts in the run before.
     */
    public void accept(Result result, List<Alert> alerts, boolean opening) {
        boolean removed = result.status() == Result.Status.REMOVED;
        if (alerts.isEmpty() || removed) {
            if ((!last.isEmpty() && last.remove(result.query()) != null) || opening) {
                out.accept(Judgement.of(result, List.of()));
            }
            return;
        }
        List<Judgement.Ruling> rulings = alerts.stream()
                .map(alert -> new Judgement.Ruling(
                        alert.name(),
                        alert.above(),
                        alert.threshold(),
                        alert.holdMs(),
                        result.alerts().getOrDefault(alert.name(), Alert.Verdict.UNCERTAIN)))
                .toList();
        if (!rulings.equals(last.put(result.query(), rulings))) {
            out.accept(Judgement.of(result, rulings));
        }
    }
}
