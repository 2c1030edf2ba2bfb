package io.polyband.view.replay;

import io.polyband.view.field.Value;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.where.Verdict;
import io.polyband.view.window.KeyCount;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Judges answers by the recorded background. */
record Judge(ViewSpec spec, Recording recording) {

    /** What a look-up at this time gives. The background's one field is the view's first. */
    @Nullable
    Map<String, Value> fieldsAt(String key, long time) {
        return recording.fieldsAt(key, spec.fields().get(0), time);
    }

    /** Whether the answer is right that the view gives for a candidate from these fields, or from none. */
    boolean isRight(KeyCount count, @Nullable Map<String, Value> cached, long windowEnd) {
        Map<String, Value> actual = fieldsAt(count.key(), windowEnd);
        return spec.where().fields().isEmpty()
                ? Objects.equals(cached, actual)
                : passes(count, cached) == passes(count, actual);
    }

    private boolean passes(KeyCount count, @Nullable Map<String, Value> fields) {
        return fields != null && spec.where().test(count.count(), fields) == Verdict.YES;
    }
}
