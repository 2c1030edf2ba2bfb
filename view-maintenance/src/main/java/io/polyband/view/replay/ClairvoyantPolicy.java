package io.polyband.view.replay;

import static java.util.Objects.requireNonNull;

import io.polyband.view.field.Value;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.policy.Candidate;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.window.KeyCount;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Knows the future, and so shows how much room the real policies leave. It looks up only keys whose answer is wrong,
 * first those that will then be right for the most evaluations in a row. That is greedy, so the optimum may be higher.
 */
final class ClairvoyantPolicy implements LookupPolicy {
    private final Judge truth;
    private final Map<String, NavigableMap<Long, KeyCount>> appearances = new HashMap<>();

    ClairvoyantPolicy(ViewSpec spec, Recording recording) {
        truth = new Judge(spec, recording);
        new RecordedWindows(spec.windows(), recording).forEach((end, counts) -> {
            for (KeyCount count : counts) {
                if (!spec.where().rulesOut(count.count())) {
                    appearances
                            .computeIfAbsent(count.key(), key -> new TreeMap<>())
                            .put(end, count);
                }
            }
        });
    }

    @Override
    public double priority(Candidate candidate) {
        Map<String, Value> fresh = truth.fieldsAt(candidate.key(), candidate.windowEnd());
        int gained = 0;
        for (Map.Entry<Long, KeyCount> window : requireNonNull(appearances.get(candidate.key()))
                .tailMap(candidate.windowEnd())
                .entrySet()) {
            if (truth.isRight(window.getValue(), candidate.fields(), window.getKey())
                    || !truth.isRight(window.getValue(), fresh, window.getKey())) {
                break;
            }
            gained++;
        }
        return gained == 0 ? NEVER : gained;
    }
}
