package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Formula;
import io.polyband.query.Readers;
import java.util.HashMap;
import java.util.Map;

/** The items that a coordinator knows of, and who reads each. Not thread-safe. */
final class Inputs {
    private final Map<String, Input> byName = new HashMap<>();

    Input named(String item) {
        Input known = byName.get(item);
        return known != null ? known : byName.computeIfAbsent(item.intern(), Input::new);
    }

    Input[] of(Formula formula) {
        return formula.items().stream().map(this::named).toArray(Input[]::new);
    }

    /** Has a formula hear each statement of its items from now on. */
    void attach(Term term) {
        term.readInputs();
        for (int slot = 0; slot < term.inputs.length; slot++) {
            Input input = term.inputs[slot];
            input.readers = input.readers == null ? new Readers<>() : input.readers;
            input.readers.add(term, slot);
        }
    }

    void detach(Term term) {
        for (Input input : term.inputs) {
            Readers<Term> readers = requireNonNull(input.readers);
            readers.remove(term);
            input.readers = readers.size() == 0 ? null : readers;
            forgetIfUnused(input);
        }
    }

    void forgetIfUnused(Input input) {
        if (!input.isStated() && !input.isRead()) {
            byName.remove(input.name, input);
        }
    }
}
