package io.polyband.definition;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;

/**
 * Does a source's part: it computes the definitions that are {@code at: source} from the ticks that it measures. A
 * pattern stands for one item for each way in which a tick fills all its placeholders. Not thread-safe.
 */
public final class Derivation {
    /** A computed item. */
    private record Derived(String name, Formula formula) {}

    /** A tick of such an item shows that the item with the other name exists. */
    private record Sign(Template measured, Template computed) {}

    private final Definitions definitions;
    private final List<Sign> signs = new ArrayList<>();
    private final Set<String> known = new HashSet<>();
    private final Map<String, Double> values = new HashMap<>();
    private final Map<String, List<Derived>> readers = new HashMap<>();

    public Derivation(Definitions definitions) {
        this.definitions = definitions;
        for (Definition definition : definitions.written()) {
            Template name = new Template(definition.name());
            if (definition.atSource() && name.isFixed()) {
                derive(definition.name());
            } else if (definition.atSource()) {
                definitions.outlineAtSource(definition).all(Expression.Item.class).stream()
                        .map(item -> new Template(item.name()))
                        .filter(measured -> measured.placeholders().containsAll(name.placeholders()))
                        .forEach(measured -> signs.add(new Sign(measured, name)));
            }
        }
    }

    /** Takes a measured value, and hands over what the source then has to say: that value too, unless it is hidden. */
    public void accept(String item, double value, ObjDoubleConsumer<String> out) {
        if (signs.isEmpty() && known.isEmpty()) {
            out.accept(item, value);
            return;
        }
        if (values.put(item, Double.isFinite(value) ? value : Double.NaN) == null) {
            for (Sign sign : signs) {
                Map<String, String> filled = sign.measured().match(item);
                if (filled != null) {
                    derive(sign.computed().fill(placeholder -> filled.getOrDefault(placeholder, "")));
                }
            }
        }
        if (!isComputed(item)) {
            out.accept(item, value);
        }
        for (Derived derived : readers.getOrDefault(item, List.of())) {
            double[] arguments = derived.formula().items().stream()
                    .mapToDouble(read -> values.getOrDefault(read, Double.NaN))
                    .toArray();
            out.accept(derived.name(), derived.formula().valueAt(arguments));
        }
    }

    private boolean isComputed(String name) {
        Definitions.Match match = definitions.find(name);
        return match != null && match.entry().written().atSource();
    }

    private void derive(String name) {
        if (isComputed(name) && known.add(name)) {
            Derived derived = new Derived(name, Formula.of(definitions.atSource(name)));
            derived.formula()
                    .items()
                    .forEach(item -> readers.computeIfAbsent(item, first -> new ArrayList<>(1))
                            .add(derived));
        }
    }
}
