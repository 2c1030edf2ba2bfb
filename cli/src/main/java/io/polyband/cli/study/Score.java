package io.polyband.cli.study;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.band.BandSettings;
import io.polyband.cli.replay.Contender;
import io.polyband.cli.replay.Summary;
import io.polyband.loop.Audit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a policy or a baseline did.
 *
 * @param setting a baseline's interval or deadband; null for a policy
 * @param bound what {@code --bounds} gave every query, if anything
 */
record Score(
        String name, @Nullable String setting, @Nullable String bound, Summary summary, Audit.Miss worst) {

    Score(String name, @Nullable String setting, @Nullable String bound, Contender run) {
        this(name, setting, bound, run.summary(), run.worst());
    }

    /** A policy's name as users write it. */
    static String nameOf(BandSettings.PolicyName policy) {
        return policy.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean isBaseline() {
        return setting != null;
    }

    String label() {
        return isBaseline() ? name + " " + setting : name;
    }

    ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("policy", name);
        if (bound != null) {
            json.put("bound", bound);
        }
        json.setAll(summary.toJson());
        if (isBaseline()) {
            // It states no error and no status, so it cannot be false or ok. It can only be too far off.
            json.remove(List.of("violations", "okShare"));
            json.put("setting", setting).put("outsideBound", summary.audit().violations());
        }

        return json.put("worstQuery", worst.query())
                .put("worstError", finiteOrNull(worst.error()))
                .put("worstErrorInBounds", finiteOrNull(worst.inBounds()));
    }

    private static @Nullable Double finiteOrNull(double number) {
        return Double.isFinite(number) ? number : null;
    }
}
