package io.polyband.definition;

import io.polyband.expression.Postfix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;

/** Does a source's part: it computes the definitions that are {@code at: source} from its readings. Not thread-safe. */
public final class Derivation {
    private final Recipes recipes;
    private final Map<String, Double> readings = new HashMap<>();
    private final Map<String, Postfix> formulas = new LinkedHashMap<>();
    private final Map<String, List<String>> readers = new HashMap<>();

    public Derivation(Recipes recipes) {
        this.recipes = recipes;
    }

    public void accept(String item, double value, ObjDoubleConsumer<String> out) {
        if (recipes.all().isEmpty()) {
            out.accept(item, value);
        } else {
            accept(Map.of(item, value), out);
        }
    }

    /**
     * Takes readings of one moment, and hands over what the source then has to say: those, and each item that is computed
     * from them. A reading under the name of an item that this source computes is hidden.
     */
    public void accept(Map<String, Double> together, ObjDoubleConsumer<String> out) {
        together.forEach((item, value) -> {
            if (readings.put(item, Double.isFinite(value) ? value : Double.NaN) == null) {
                recipes.broughtAboutBy(item).forEach(this::derive);
            }
        });
        Set<String> changed = new LinkedHashSet<>();
        together.forEach((item, value) -> {
            if (!formulas.containsKey(item)) {
                out.accept(item, value);
            }
            changed.addAll(readers.getOrDefault(item, List.of()));
        });
        for (String name : changed) {
            Postfix formula = Objects.requireNonNull(formulas.get(name));
            out.accept(name, formula.valueAt(item -> readings.getOrDefault(item, Double.NaN)));
        }
    }

    /** The items that it has computed so far. */
    public Set<String> computed() {
        return Collections.unmodifiableSet(formulas.keySet());
    }

    /** Whether one of those reads this item. */
    public boolean isInput(String item) {
        return readers.containsKey(item);
    }

    private void derive(String name) {
        if (!formulas.containsKey(name)) {
            Postfix formula = recipes.formulaOf(name);
            formulas.put(name, formula);
            formula.items()
                    .forEach(item -> readers.computeIfAbsent(item, first -> new ArrayList<>(1))
                            .add(name));
        }
    }
}
