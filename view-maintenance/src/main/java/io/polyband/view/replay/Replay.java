package io.polyband.view.replay;

import io.polyband.view.estimate.Expiry;
import io.polyband.view.field.Value;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Evaluation;
import io.polyband.view.local.LocalView;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.Reply;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.policy.WindowBasedPolicy;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.StateMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.DoubleUnaryOperator;

/** Runs a view on a recording, in one thread and deterministically. A look-up gives the value at the window's end. */
public final class Replay {
    private final ViewSpec spec;
    private final Recording recording;
    private final Judge truth;
    private final LocalView view;
    private boolean changeTimes;
    private int evaluations;
    private long lookups;
    private long candidates;
    private long right;
    private double expectedRight;

    /**
     * The score of a run.
     *
     * @param accuracy the share of all evaluations' candidates for which the answer was right
     * @param estimatedAccuracy what the view expected that share to be
     */
    public record Summary(int evaluations, long lookups, double accuracy, double estimatedAccuracy) {}

    /** Hears of each evaluation. */
    public interface Listener {
        void answered(Answer answer, int lookups);
    }

    public Replay(ViewSpec spec, LookupPolicy policy, Recording recording) {
        this.spec = spec;
        this.recording = recording;
        truth = new Judge(spec, recording);
        view = new LocalView(spec, policy, StateMap.inMemory(), StateMap.inMemory());
    }

    /** A policy that knows the recording's future, to set beside the real ones. */
    public static LookupPolicy clairvoyant(ViewSpec spec, Recording recording) {
        return new ClairvoyantPolicy(spec, recording);
    }

    /** WBM as its paper has it, told how the keys of a simulation with steady rates or periods change. */
    public static LookupPolicy knowingIntervals(ViewSpec spec, Recording recording) {
        double slide = (double) spec.windows().slide();
        return new WindowBasedPolicy(candidate -> {
            Recording.Rhythm rhythm = recording.rhythmOf(candidate.key());
            double interval = rhythm.interval() / slide;
            if (Double.isNaN(rhythm.phase())) {
                return Expiry.ofInterval(interval, candidate.age());
            }
            double due = (rhythm.phase() - (double) candidate.windowEnd()) / slide;
            DoubleUnaryOperator after = time -> due + interval * (Math.floor((time - due) / interval) + 1);
            return new Expiry(after.applyAsDouble(-candidate.age()), after.applyAsDouble(0));
        });
    }

    /** Lets each look-up tell when its value last changed. */
    public Replay withChangeTimes(boolean told) {
        changeTimes = told;
        return this;
    }

    /**
     * Runs all windows. Call it once.
     *
     * @param preload whether the view starts with every key's value at the first evaluation, free of charge
     */
    public Summary run(boolean preload, Listener listener) {
        new RecordedWindows(spec.windows(), recording).forEach((end, counts) -> {
            Evaluation evaluation = view.begin(end, counts, end);
            if (preload && evaluations == 0) {
                recording.backgroundKeys().forEach(key -> lookUp(key, end));
            }
            List<String> keys = evaluation.plan(key -> false, spec.budget());
            keys.forEach(key -> lookUp(key, end));
            Answer answer = evaluation.answer();
            score(answer, counts);
            lookups += keys.size();
            listener.answered(answer, keys.size());
        });
        return candidates == 0
                ? new Summary(evaluations, lookups, 1, 1)
                : new Summary(evaluations, lookups, (double) right / candidates, expectedRight / candidates);
    }

    private void lookUp(String key, long time) {
        Map<String, Value> fields = truth.fieldsAt(key, time);
        if (fields == null) {
            view.accept(key, new Reply.NotFound(), time);
        } else {
            OptionalLong changedAt = changeTimes ? recording.changedAt(key, time) : OptionalLong.empty();
            view.accept(key, new Reply.Found(fields, Reply.Version.of(changedAt)), time);
        }
    }

    private void score(Answer answer, List<KeyCount> counts) {
        Map<String, Map<String, Value>> rows = new HashMap<>();
        answer.rows().forEach(row -> rows.put(row.key(), row.cached().fields()));
        right += counts.stream()
                .filter(count -> !spec.where().rulesOut(count.count()))
                .filter(count -> truth.isRight(count, rows.get(count.key()), answer.windowEnd()))
                .count();
        evaluations++;
        candidates += answer.candidates();
        expectedRight += answer.estimatedAccuracy() * answer.candidates();
    }
}
