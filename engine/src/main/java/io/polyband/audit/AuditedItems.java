package io.polyband.audit;

import io.polyband.expression.MeanValueForm;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The items that any definition reads, from which a definition's truth can be worked out at any time. */
final class AuditedItems {
    private final Map<String, AuditedItem> items = new HashMap<>();
    private final MeanValueForm form = new MeanValueForm();

    AuditedItems(Set<String> names, Predicate<String> lost) {
        names.forEach(name -> items.put(name, new AuditedItem(lost.test(name))));
    }

    @Nullable
    AuditedItem named(String name) {
        return items.get(name);
    }

    Truth truthOf(Query query) {
        return new FormulaTruth(query, name -> Objects.requireNonNull(items.get(name)), form);
    }
}
