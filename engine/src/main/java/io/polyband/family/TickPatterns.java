package io.polyband.family;

import io.polyband.definition.Template;
import io.polyband.expression.Expression;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of the items that a family from ticks reads, from which its rows and their shards can be told. Immutable. */
public final class TickPatterns {
    /**
     * What an item's name means to a family.
     *
     * @param cells the row that it shows, or null if it is only read
     * @param instance the id of the one instance that reads it, or null if any may
     */
    public record Fit(
            @Nullable List<String> cells, @Nullable String instance) {}

    private final Family family;

    /** Those of every row. */
    private final List<Template> own;

    /** Those of definitions that only some rows come to use, with placeholders of their own. */
    private final List<Template> exceptions;

    private final boolean canFail;

    public TickPatterns(Family family) {
        this.family = family;
        canFail = !family.numbers().isEmpty() || !family.from().definitions().isEmpty();
        own = templatesIn(family.outline()).toList();
        Set<String> usual = own.stream().map(TickPatterns::shape).collect(Collectors.toSet());
        exceptions = family.from().definitions().stream()
                .filter(definition -> !definition.atSource())
                .flatMap(
                        definition -> templatesIn(family.definitions().outline(new Expression.Item(definition.name()))))
                .filter(template -> !usual.contains(shape(template)))
                .toList();
    }

    /** All that an item's name means. */
    public List<Fit> fits(String item) {
        List<Fit> fits = new ArrayList<>(0);
        for (Template template : own) {
            Map<String, String> values = template.isFixed() ? null : template.match(item);
            if (values != null) {
                boolean showsId = values.keySet().containsAll(family.keys());
                fits.add(new Fit(
                        values.size() == family.columns().size() ? cells(family.columns(), values) : null,
                        showsId ? family.idOf(cells(family.keys(), values)) : null));
            }
        }
        if (!exceptions.isEmpty()
                && exceptions.stream().anyMatch(template -> !template.isFixed() && template.match(item) != null)) {
            fits.add(new Fit(null, null));
        }
        return fits;
    }

    /** Why a row cannot be used, or null if it can. Only a few families can have such rows. */
    public @Nullable String faultOf(List<String> cells) {
        String fault = canFail
                        || cells.stream().mapToInt(String::length).sum()
                                        + family.query().id().length()
                                > Query.MAX_NAME_LENGTH
                ? family.faultOf(cells)
                : null;
        return fault == null ? null : "the row " + Excerpt.of(String.join(", ", cells)) + " cannot be used: " + fault;
    }

    /** The same for all families that take the same ticks for rows. */
    public String signature() {
        return own.stream().map(TickPatterns::shape).sorted().collect(Collectors.joining("\n"));
    }

    /** The most items that the family is to hold. */
    public long capacity() {
        From from = family.from();
        return (long) own.size()
                * Math.max(
                        family.keys().isEmpty() ? 0 : from.maxInstances(),
                        family.aggregates().isEmpty() ? 0 : from.maxRows());
    }

    Stream<Template> all() {
        return Stream.concat(own.stream(), exceptions.stream());
    }

    void check() {
        Set<String> shown = new LinkedHashSet<>();
        own.forEach(template -> shown.addAll(template.requireMatchable().placeholders()));
        for (String column : family.columns()) {
            if (!shown.contains(column)) {
                throw new BadInputException("unknown column {" + column
                        + "}: from ticks, a column is a placeholder in an item's name, such as `{" + column
                        + "}.volts`");
            }
        }
        if (shown.isEmpty()
                || own.stream().noneMatch(template -> template.placeholders().size() == shown.size())) {
            throw new BadInputException("from ticks, one item's name must show all placeholders"
                    + (shown.isEmpty() ? ", such as `{pump}.volts`" : ": " + String.join(", ", shown)));
        }
    }

    private static Stream<Template> templatesIn(Expression formula) {
        return formula.all(Expression.Item.class).stream().map(item -> new Template(item.name()));
    }

    private static String shape(Template template) {
        return template.fill(placeholder -> "{" + template.placeholders().indexOf(placeholder) + "}");
    }

    private static List<String> cells(List<String> columns, Map<String, String> values) {
        return List.copyOf(
                columns.stream().map(column -> values.getOrDefault(column, "")).toList());
    }
}
