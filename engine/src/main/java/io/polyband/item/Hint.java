package io.polyband.item;

import io.polyband.input.Excerpt;
import org.jspecify.annotations.Nullable;

/** Why an item that a query reads has no tick, in words; or with null, that this no longer holds. */
public record Hint(String item, @Nullable String text) {
    /** What can be said of an item, given the names that have come. */
    public static Hint about(ItemState state, NameIndex names) {
        String quoted = "'" + Excerpt.of(state.item()) + "'";
        if (state.hasTicked()) {
            return new Hint(state.item(), null);
        }
        return new Hint(
                state.item(),
                state.refusal() != null
                        ? "all ticks of " + quoted + " were refused: " + state.refusal()
                        : names.nearest(state.item())
                                .map(near -> quoted + " has never come; did you mean '" + Excerpt.of(near) + "'?")
                                .orElse(null));
    }
}
