package io.polyband.item;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hears of the items of all lanes, and finds the {@link Hint} for each that is read and has no tick. Not thread-safe. */
public final class Hinter {
    private static final int MOST_NAMES = 200_000;
    private static final int MOST_LACKING = 10_000;

    /** A search takes about a tenth of a millisecond. */
    private static final int SEARCHES_AT_ONCE = 200;

    private final NameIndex names = new NameIndex();
    private final Map<String, ItemState> lacking = new HashMap<>();
    private final Map<String, String> given = new HashMap<>();
    private final Set<String> unsearched = new LinkedHashSet<>();
    private boolean newNames;

    /** Whether a hinter must hear of this change. */
    public static boolean cares(@Nullable ItemState before, ItemState after) {
        return before == null
                || before.hasTicked() != after.hasTicked()
                || (!after.hasTicked() && (before.isSeen() != after.isSeen() || before.read() != after.read()));
    }

    public void accept(ItemState state) {
        if (state.isSeen() && names.size() < MOST_NAMES) {
            names.add(state.item());
            newNames = true;
        }
        boolean lacks = state.read() && !state.hasTicked();
        if (lacking.remove(state.item()) != null || (lacks && lacking.size() < MOST_LACKING)) {
            unsearched.add(state.item());
            lacking.compute(state.item(), (item, none) -> lacks ? state : null);
        }
    }

    /** Does a bounded share of the work, and returns the hints that have changed. */
    public List<Hint> search() {
        if (unsearched.isEmpty() && newNames) {
            newNames = false;
            lacking.keySet().stream().filter(item -> !given.containsKey(item)).forEach(unsearched::add);
        }
        List<Hint> changed = new ArrayList<>();
        for (String item : unsearched.stream().limit(SEARCHES_AT_ONCE).toList()) {
            unsearched.remove(item);
            ItemState state = lacking.get(item);
            Hint hint = state == null ? new Hint(item, null) : Hint.about(state, names);
            if (!Objects.equals(given.get(item), hint.text())) {
                given.compute(item, (key, old) -> hint.text());
                changed.add(hint);
            }
        }
        return changed;
    }
}
