package io.polyband.device;

import io.polyband.definition.Recipes;
import io.polyband.filter.Band;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a source is told. It changes only what it mentions.
 *
 * @param formulas what to compute, in place of all earlier formulas
 * @param sentAt when the job sent it, in epoch milliseconds; 0 from a gateway, which has sorted out what is outdated
 * @param resendAfter a request to state everything again as soon as the source's clock has passed this time
 */
public record Advice(
        Map<String, Band> bands,
        @Nullable Formulas formulas,
        long sentAt,
        @Nullable Long resendAfter) {

    /** {@code revision} goes into each frame, so that a gateway can tell values from outdated formulas. */
    public record Formulas(Recipes recipes, String revision) {
        public static final Formulas NONE = new Formulas(Recipes.NONE, "");
    }

    public static Advice band(String name, Band band, long sentAt) {
        return new Advice(Map.of(name, band), null, sentAt, null);
    }

    public static Advice formulas(Formulas formulas, long sentAt) {
        return new Advice(Map.of(), formulas, sentAt, null);
    }

    public static Advice resend(long after) {
        return new Advice(Map.of(), null, 0, after);
    }
}
