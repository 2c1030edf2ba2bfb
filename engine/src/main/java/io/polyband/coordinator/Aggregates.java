package io.polyband.coordinator;

import io.polyband.expression.Expression;
import io.polyband.expression.Fold;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.family.Family;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of one instance. A row comes, goes or moves at the cost of its own formula and a logarithm of the
 * number of rows. Not thread-safe.
 */
final class Aggregates {
    /** A row's coming or going pays for writing out so many rows for the solver, and a statement pays for one. */
    private static final int ROWS_PER_CHANGE = 2;

    /** In a hurry, this share of the price will do. */
    private static final int HURRY = 64;

    /** So many rows are always written out at once. */
    private static final int FEW = 64;

    /** A row, and its term in each aggregate unless it is over the limit. */
    static final class Row {
        final List<String> cells;
        final List<RowTerm> terms = new ArrayList<>(1);
        int count;
        int skippedTerms;

        Row(List<String> cells) {
            this.cells = cells;
        }
    }

    private final Instance instance;
    private final Family family;
    private final Inputs inputs;
    private final Fold[] folds;
    private final Map<List<String>, Row> rows = new LinkedHashMap<>(2);
    private final Set<Row> unbuilt = new LinkedHashSet<>(0);
    private final List<RowTerm> dirty = new ArrayList<>();
    private final Set<RowTerm> skipped = new LinkedHashSet<>(0);
    private final Set<RowTerm> troubled = new LinkedHashSet<>(0);
    private final int[] termsByState = new int[Input.State.values().length];
    private int skippedRows;

    /** Where the instance is one sum: an interval that held it when last narrowed, with all changes since added. */
    final double[] carried = {Double.NaN, Double.NaN};

    /** Whether rows have come, gone or changed their states since the last refresh. */
    private boolean news;

    /** How often the rows that count have changed. */
    long version;

    /** What has been paid towards writing the rows out again. */
    private long credit;

    Aggregates(Instance instance, Family family, Inputs inputs) {
        this.instance = instance;
        this.family = family;
        this.inputs = inputs;
        folds = family.aggregates().stream()
                .map(aggregate -> new Fold(aggregate.kind()))
                .toArray(Fold[]::new);
    }

    void change(List<String> cells, int by) {
        Row row = rows.computeIfAbsent(cells, Row::new);
        row.count += by;
        if (row.count == 0) {
            rows.remove(cells);
            unbuilt.remove(row);
            row.terms.forEach(this::end);
        } else if (row.count == by) {
            unbuilt.add(row);
        }
        news = true;
    }

    /** Gives new rows their terms, unless there are too many. */
    void build() {
        if (!isOverLimit() && !unbuilt.isEmpty()) {
            for (Iterator<Row> next = unbuilt.iterator(); next.hasNext(); next.remove()) {
                begin(next.next());
            }
        }
    }

    boolean isOverLimit() {
        return rows.size() > family.from().maxRows();
    }

    void end() {
        rows.values().forEach(row -> row.terms.forEach(inputs::detach));
    }

    @Nullable
    StandingQuery moved(RowTerm term) {
        credit++;
        if (!term.dirty) {
            term.dirty = true;
            dirty.add(term);
        }
        return instance.standing;
    }

    /** Brings the folds up to date. Returns whether anything has changed but their numbers. */
    boolean refresh() {
        for (int index = 0; index < dirty.size(); index++) {
            if (dirty.get(index).dirty) {
                refresh(dirty.get(index));
            }
        }
        dirty.clear();
        boolean had = news;
        news = false;
        return had;
    }

    Fold fold(int aggregate) {
        return folds[aggregate];
    }

    boolean isAnyEmpty() {
        return IntStream.range(0, folds.length)
                .anyMatch(index -> folds[index].size() == 0
                        && family.aggregates().get(index).kind() != Expression.Aggregate.Kind.SUM);
    }

    /** The states that some row's item is in, as bits. */
    int states() {
        int states = 0;
        for (int state = 0; state < termsByState.length; state++) {
            states |= termsByState[state] > 0 ? 1 << state : 0;
        }
        return states;
    }

    /** The items of the rows that are in trouble. */
    Stream<Input> suspects(int states) {
        return troubled.stream().filter(term -> (term.states & states) != 0).flatMap(term -> Stream.of(term.inputs));
    }

    Stream<Input> items() {
        return counted().flatMap(term -> Stream.of(term.inputs));
    }

    Result.Rows describe(Map<String, String> keys) {
        List<String> lacking = skipped.stream()
                .limit(4L * Result.Fault.MAX_ITEMS)
                .flatMap(term -> Stream.of(term.inputs))
                .filter(input -> input.isIn(Input.MISSING))
                .map(input -> input.name)
                .distinct()
                .limit(Result.Fault.MAX_ITEMS)
                .toList();
        return new Result.Rows(keys, rows.size(), skippedRows, lacking, Map.of());
    }

    /** One aggregate as a plain formula over the rows that count now. */
    Expression writtenOut(int aggregate) {
        List<Expression> terms = counted()
                .filter(term -> term.aggregate == aggregate)
                .map(term -> term.opened)
                .toList();
        Expression.Aggregate.Kind kind = family.aggregates().get(aggregate).kind();
        if (terms.size() > 1 && (kind == Expression.Aggregate.Kind.MIN || kind == Expression.Aggregate.Kind.MAX)) {
            return new Expression.Call(kind == Expression.Aggregate.Kind.MIN ? Operation.MIN : Operation.MAX, terms);
        }
        Expression sum = terms.isEmpty()
                ? new Expression.Constant(0)
                : terms.size() == 1
                        ? terms.get(0)
                        : new Expression.Sum(terms.stream()
                                .map(term -> new Expression.Operand(term, false))
                                .toList());
        return kind == Expression.Aggregate.Kind.SUM || terms.size() == 1
                ? sum
                : new Expression.Product(List.of(
                        new Expression.Operand(sum, false),
                        new Expression.Operand(new Expression.Constant(terms.size()), true)));
    }

    /** Whether writing the rows out has been paid for.  */
    boolean canAffordWritingOut(boolean hurry) {
        return credit * (hurry ? HURRY : 1) + FEW >= rows.size();
    }

    void payForWritingOut() {
        credit = 0;
    }

    private Stream<RowTerm> counted() {
        return rows.values().stream().flatMap(row -> row.terms.stream()).filter(term -> term.place != RowTerm.OUTSIDE);
    }

    private void begin(Row row) {
        for (int aggregate = 0; aggregate < folds.length; aggregate++) {
            Expression opened = family.term(aggregate, row.cells);
            Formula formula = Formula.of(opened);
            RowTerm term = new RowTerm(this, row, aggregate, opened, formula, inputs.of(formula));
            row.terms.add(term);
            inputs.attach(term);
            moved(term);
        }
    }

    private void end(RowTerm term) {
        inputs.detach(term);
        term.dirty = false;
        setSkipped(term, false);
        setStates(term, 0);
        leaveFold(term);
    }

    private void refresh(RowTerm term) {
        term.dirty = false;
        if (term.statesChanged) {
            term.statesChanged = false;
            news = true;
            setSkipped(term, family.from().skips() && term.lacksAnItem());
        }
        if (term.skipped) {
            leaveFold(term);
        } else {
            Fold fold = folds[term.aggregate];
            if (term.place == RowTerm.OUTSIDE) {
                term.place = fold.add();
                noteChange();
            }
            carry(-fold.highAt(term.place), -fold.lowAt(term.place));
            fold.set(term.place, term.enclosure);
            carry(fold.lowAt(term.place), fold.highAt(term.place));
        }
        setStates(term, term.presentStates());
    }

    private void leaveFold(RowTerm term) {
        if (term.place != RowTerm.OUTSIDE) {
            Fold fold = folds[term.aggregate];
            carry(-fold.highAt(term.place), -fold.lowAt(term.place));
            fold.remove(term.place);
            term.place = RowTerm.OUTSIDE;
            noteChange();
        }
    }

    private void noteChange() {
        version++;
        credit += ROWS_PER_CHANGE;
    }

    private void carry(double low, double high) {
        if (!Double.isNaN(carried[0])) {
            Fold.add(carried, low, high);
        }
    }

    private void setSkipped(RowTerm term, boolean skips) {
        if (skips != term.skipped) {
            term.skipped = skips;
            skippedRows -= Integer.signum(term.row.skippedTerms);
            term.row.skippedTerms += skips ? 1 : -1;
            skippedRows += Integer.signum(term.row.skippedTerms);
            mark(skipped, term, skips);
        }
    }

    private void setStates(RowTerm term, int states) {
        if (states != term.states) {
            for (int state = 0; state < termsByState.length; state++) {
                termsByState[state] += ((states >> state) & 1) - ((term.states >> state) & 1);
            }
            term.states = states;
            news = true;
            mark(troubled, term, states != 0);
        }
    }

    private static void mark(Set<RowTerm> set, RowTerm term, boolean in) {
        if (in) {
            set.add(term);
        } else {
            set.remove(term);
        }
    }
}
