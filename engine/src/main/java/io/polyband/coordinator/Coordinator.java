package io.polyband.coordinator;

import io.polyband.expression.Formula;
import io.polyband.expression.MeanValueForm;
import io.polyband.expression.Products;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.query.Readers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each query's last result true. Give it everything that takes effect at one time, then call {@link #publish}.
 * It publishes when a query's interval no longer fits inside its last result, or its status changes, so a query with
 * slack publishes little.
 *
 * <p>A statement costs the terms that hold its item: a few nanoseconds each in the {@link Screen}, or a path of the formula's tree. Not thread-safe.
 */
public final class Coordinator {
    /** How many calls of {@link #sweep} a query may pass without a result. */
    public static final int SWEEPS_BEFORE_REPEAT = 4;

    private static final Result.Fault REMOVED = new Result.Fault("the query was removed", List.of());

    private final Consumer<Result> out;
    private final Map<String, Input> inputs = new HashMap<>();
    private final Map<String, StandingQuery> queries = new LinkedHashMap<>();
    private final List<StandingQuery> touched = new ArrayList<>();
    private final Screen screen = new Screen(this::touch);
    private final MeanValueForm form = new MeanValueForm();
    private final int[] queriesByStatus = new int[Result.Status.values().length];

    public Coordinator(Consumer<Result> out) {
        this.out = out;
    }

    /** Adds or replaces a query. Its first result comes with the next {@link #publish}. */
    public void put(Query query) {
        put(query, null);
    }

    /** The same, for a query whose results are to say why a replacement for it was refused. */
    public void put(Query query, @Nullable String refused) {
        Formula formula = query.compile();
        Input[] read = formula.items().stream().map(this::input).toArray(Input[]::new);
        StandingQuery standing = new StandingQuery(query, refused, formula, read);
        Products products = Products.of(formula);
        if (products != null) {
            standing.row = screen.add(standing, products);
        } else {
            standing.readInputs();
            for (int slot = 0; slot < read.length; slot++) {
                read[slot].readers.add(standing, slot);
            }
        }
        StandingQuery replaced = queries.put(query.id(), standing);
        if (replaced != null) {
            detach(replaced);
        }
        touch(standing);
    }

    /** Removes a query and publishes its last result, even if only an earlier run knew the query. */
    public void remove(String id, long ts) {
        StandingQuery removed = queries.remove(id);
        if (removed == null) {
            out.accept(
                    new Result(id, ts, Result.Status.REMOVED, Double.NaN, Double.NaN, REMOVED, false, null, Map.of()));
        } else {
            detach(removed);
            out.accept(removed.result(ts, Result.Status.REMOVED, Claim.NONE, REMOVED));
        }
    }

    /** Takes a statement that has effect by the next {@link #publish}. */
    public void accept(Statement statement) {
        Input input = input(statement.item());
        Input.State before = input.state();
        input.accept(statement);
        Readers<StandingQuery> readers = input.readers;
        for (int index = 0; index < readers.size(); index++) {
            StandingQuery query = readers.query(index);
            query.move(readers.slot(index), statement);
            if (input.state() != before) {
                query.changeState(before, input.state());
            }
            query.touchedByLateTick |= statement.late();
            touch(query);
        }
        if (input.column != null) {
            screen(input.column, statement, input.state() != before);
        }
        forgetIfUnused(input);
    }

    /** Takes all that happens at one time, and publishes. */
    public void take(Step step) {

        for (QueryChange change : step.changes()) {
            Query query = change.query();
            if (query == null) {
                remove(change.id(), step.ts());
            } else {
                put(query, change.refused());
            }
        }
        step.statements().forEach(this::accept);
        publish(step.ts());
    }

    /** Publishes, as of {@code ts}, every query whose last result no longer does. */
    public void publish(long ts) {
        for (StandingQuery query : touched) {
            if (!query.touched) {
                continue;
            }
            Result before = query.last();
            Result result = evaluate(query, ts);
            query.touched = false;
            query.touchedByLateTick = false;
            if (result != null) {
                if (before != null) {
                    queriesByStatus[before.status().ordinal()]--;
                }
                queriesByStatus[result.status().ordinal()]++;
                query.sweepsSinceResult = 0;
                out.accept(result);
            }
        }
        touched.clear();
    }

    /** Repeats, as of {@code ts}, each result that has stood for {@link #SWEEPS_BEFORE_REPEAT} whole sweeps. */
    public void sweep(long ts) {
        for (StandingQuery query : queries.values()) {
            Result last = query.last();
            if (last != null && query.sweepsSinceResult++ == SWEEPS_BEFORE_REPEAT) {
                query.sweepsSinceResult = 1;
                out.accept(last.repeatedAt(ts));
            }
        }
    }

    /** How many queries' last result has this status. */
    public int count(Result.Status status) {
        return queriesByStatus[status.ordinal()];
    }

    private void screen(Screen.Column column, Statement statement, boolean stateChanged) {
        screen.move(column, statement);
        if (stateChanged || statement.late()) {
            screen.forEachReader(column, query -> {
                query.statesChanged |= stateChanged;
                query.touchedByLateTick |= statement.late();
                touch(query);
            });
        }
    }

    private @Nullable Result evaluate(StandingQuery query, long ts) {
        Screen.Row row = query.row;
        if (row == null) {
            return query.evaluate(ts, form);
        }
        query.readInputs();
        Result result = query.evaluate(ts, form);
        query.reset(screen, row);
        return result;
    }

    private Input input(String item) {
        return inputs.computeIfAbsent(item, Input::new);
    }

    private void touch(StandingQuery query) {
        if (!query.touched) {
            query.touched = true;
            touched.add(query);
        }
    }

    private void detach(StandingQuery query) {
        // It stays listed, as finding it there would make the replacement of many queries quadratic.
        query.touched = false;
        Result last = query.last();
        if (last != null) {
            queriesByStatus[last.status().ordinal()]--;
        }
        if (query.row != null) {
            screen.remove(query.row);
        }
        for (Input input : query.inputs) {
            if (query.row == null) {
                input.readers.remove(query);
            }
            forgetIfUnused(input);
        }
    }

    private void forgetIfUnused(Input input) {
        if (input.state() == Input.State.ABSENT && input.readers.size() == 0 && input.column == null) {
            inputs.remove(input.name);
        }
    }
}
