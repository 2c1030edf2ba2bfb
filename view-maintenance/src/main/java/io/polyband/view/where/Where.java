package io.polyband.view.where;

import io.polyband.expression.Parser;
import io.polyband.input.BadInputException;
import io.polyband.view.field.Value;
import io.polyband.view.where.Condition.Comparison;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition on a key's {@code count} in the window and on its background fields. Immutable. */
public final class Where {
    /** The condition of a view that has none. */
    public static final Where ALWAYS = new Where(new Condition.Chain(List.of(), Verdict.NO), List.of());

    private static final String COUNT = "count";

    private final Condition condition;
    private final Map<String, List<Comparison>> comparisonsOf = new LinkedHashMap<>();
    private final List<String> fields;

    private Where(Condition condition, List<Comparison> comparisons) {
        this.condition = condition;
        for (Comparison comparison : comparisons) {
            Stream.concat(comparison.left().names().stream(), comparison.right().names().stream())
                    .filter(name -> !name.equals(COUNT))
                    .distinct()
                    .forEach(field -> comparisonsOf
                            .computeIfAbsent(field, first -> new ArrayList<>())
                            .add(comparison));
        }
        fields = List.copyOf(comparisonsOf.keySet());
    }

    /**
     * Parses a condition over {@code count} and the given fields, or over any fields if none are given.
     *
     * @throws IllegalArgumentException with a message for the user, on a syntax error or an unknown field
     */
    public static Where parse(String text, Collection<String> knownFields) {
        ConditionBuilder builder = new ConditionBuilder();
        Where where;
        try {
            where = new Where(builder.of(Parser.parseCondition(text)), builder.comparisons());
        } catch (BadInputException wrong) {
            throw new IllegalArgumentException("where: " + wrong.getMessage(), wrong);
        }
        Set<String> known = new HashSet<>(knownFields);
        for (String field : where.fields) {
            if (!known.isEmpty() && !known.contains(field)) {
                throw new IllegalArgumentException("where: '" + field + "' is neither count nor one of the fields "
                        + knownFields + "; text goes in quotes");
            }
        }
        return where;
    }

    /** The fields that the condition tests. */
    public List<String> fields() {
        return fields;
    }

    public Verdict test(long count, Map<String, Value> values) {
        return condition.test(names(count, values));
    }

    /** The verdict as far as the fields settle it, whatever the count. */
    public Verdict testFields(Map<String, Value> values) {
        return condition.test(values::get);
    }

    /** Whether the count alone makes a key fail, so that it is no candidate. */
    public boolean rulesOut(long count) {
        return test(count, Map.of()) == Verdict.NO;
    }

    /** The values that a field is compared with: only across one of them can its change alter the verdict. */
    public List<Value> thresholds(String field, long count, Map<String, Value> values) {
        List<Value> thresholds = new ArrayList<>();
        for (Comparison comparison : comparisonsOf.getOrDefault(field, List.of())) {
            Value value = comparison.threshold(field, names(count, values));
            if (value != null) {
                thresholds.add(value);
            }
        }
        return thresholds;
    }

    private static Function<String, @Nullable Value> names(long count, Map<String, Value> values) {
        return name -> name.equals(COUNT) ? new Value.Numeric(BigDecimal.valueOf(count)) : values.get(name);
    }
}
