package io.polyband.solver.paper;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Who reads what. It hears the statements, and lists the assignments and sources that need a decision. */
final class ItemIndex {
    /** Old moves lose half their weight each time the items have refreshed this often on average. */
    private static final int HALF_LIFE = 200;

    /** An item that no query asks a band of gets a wider one after this many refreshes. */
    private static final int PATIENCE = 8;

    private final Splitter splitter;
    private final Map<String, TrackedItem> sources = new LinkedHashMap<>();
    private final Map<String, List<Assignment>> byQuery = new LinkedHashMap<>();
    private Set<Assignment> due = new LinkedHashSet<>();
    private Set<TrackedItem> touched = new LinkedHashSet<>();
    private Set<TrackedItem> waiting = new LinkedHashSet<>();
    private long refreshesSinceFading;

    /** Gives the parts of each assignment that a query is to have. */
    interface Splitter {
        List<List<Part>> split(Query query, Expression expression, List<String> items);
    }

    ItemIndex(Splitter splitter) {
        this.splitter = splitter;
    }

    void put(Query query) {
        Expression expression = query.tree();
        Formula formula = Formula.of(expression);
        remove(query.id());
        if (formula.items().isEmpty()) {
            return;
        }
        List<List<Part>> groups = splitter.split(query, expression, formula.items());
        TrackedItem[] read = formula.items().stream().map(this::source).toArray(TrackedItem[]::new);
        List<Assignment> assignments = groups.stream()
                .map(parts -> new Assignment(query, formula, read, parts))
                .toList();
        for (Assignment assignment : assignments) {
            for (int slot = 0; slot < read.length; slot++) {
                read[slot].readers.add(assignment, slot);
            }
        }
        byQuery.put(query.id(), assignments);
        due.addAll(assignments);
    }

    void remove(String id) {
        for (Assignment assignment : byQuery.getOrDefault(id, List.of())) {
            due.remove(assignment);
            for (TrackedItem source : assignment.sources) {
                source.readers.remove(assignment);
                source.ask(null);
                touched.add(source);
            }
        }
        byQuery.remove(id);
    }

    void observe(Statement statement) {
        TrackedItem source = source(statement.item());
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            // The source has forgotten its band, and will state its value afresh if it is read again.
            source.sent = null;
            if (source.readers.size() == 0) {
                sources.remove(source.name);
            }
            return;
        }
        // A value that is not a number leaves the ranges as they are: they hold again when the item comes back.
        if (!statement.hasValue()) {
            return;
        }
        boolean moved = source.hear(statement);
        if (source.sent == null || source.sent.at(source.value()) < source.sent.width() || source.mayAllowMore()) {
            touched.add(source);
        }
        if (moved) {
            checkRanges(source);
            fadeWhenDue();
        }
    }

    private void checkRanges(TrackedItem source) {
        boolean asked = source.readers.size() == 0;
        for (int index = 0; index < source.readers.size(); index++) {
            Assignment assignment = source.readers.query(index);
            int slot = source.readers.slot(index);
            asked |= assignment.band(slot) != null;
            assignment.outdated |= !assignment.isInRange(slot);
            assignment.refreshes++;
            if (assignment.outdated || assignment.refreshes >= assignment.nextReview) {
                due.add(assignment);
            }
        }
        if (!asked && ++source.refreshesUnasked % PATIENCE == 0) {
            waiting.add(source);
        }
    }

    /** All sources fade together, so that a night without ticks slows them all alike. */
    private void fadeWhenDue() {
        if (++refreshesSinceFading >= (long) HALF_LIFE * sources.size()) {
            sources.values().forEach(TrackedItem::fade);
            refreshesSinceFading = 0;
        }
    }

    /** The assignments that are outdated or up for review. One that lacks a value comes back when that arrives. */
    List<Assignment> takeDue() {
        List<Assignment> ready = due.stream().filter(Assignment::hasAllValues).toList();
        due = emptied(due);
        return ready;
    }

    boolean isAnyDue(Predicate<Assignment> wanted) {
        return due.stream().anyMatch(wanted);
    }

    /** Notes that the bands which this assignment asks for have changed. */
    void touch(Assignment assignment) {
        for (int slot = 0; slot < assignment.size(); slot++) {
            assignment.sources[slot].ask(assignment.band(slot));
            touched.add(assignment.sources[slot]);
        }
    }

    /** The sources whose band may have to change. */
    List<TrackedItem> takeTouched() {
        List<TrackedItem> taken = new ArrayList<>(touched);
        touched = emptied(touched);
        return taken;
    }

    /**
     * Quiets the items that keep refreshing while all their queries wait for another item, as a currency does before
     * the stock market opens.
     */
    void sendInterimBands(BiConsumer<String, Band> bands) {
        for (TrackedItem source : waiting) {
            if (IntStream.range(0, source.readers.size())
                    .noneMatch(index -> source.readers.query(index).hasAllValues())) {
                source.sent = source.interimBand();
                bands.accept(source.name, source.sent);
            }
        }
        waiting = emptied(waiting);
    }

    boolean reads(String item) {
        TrackedItem source = sources.get(item);
        return source != null && source.readers.size() > 0;
    }

    double valueOf(String item) {
        TrackedItem source = sources.get(item);
        return source == null ? Double.NaN : source.value();
    }

    boolean isSettled() {
        return due.isEmpty() && touched.isEmpty() && waiting.isEmpty();
    }

    List<Assignment> assignments() {
        return byQuery.values().stream().flatMap(List::stream).toList();
    }

    Collection<TrackedItem> sources() {
        return sources.values();
    }

    /** Clearing a hash set costs as much as it has ever held, so a new one takes its place. */
    private static <T> Set<T> emptied(Set<T> set) {
        return set.isEmpty() ? set : new LinkedHashSet<>();
    }

    private TrackedItem source(String item) {
        return sources.computeIfAbsent(item, TrackedItem::new);
    }
}
