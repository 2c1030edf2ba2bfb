package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Formula;
import io.polyband.expression.Products;
import io.polyband.filter.Statement;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.query.Readers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each query's last result true. Give it everything that takes effect at one time, then call {@link #publish}.
 * It publishes when a query's interval no longer fits inside its last result, or its status changes, so a query with
 * slack publishes little.
 *
 * <p>A statement costs the terms that hold its item: a few nanoseconds each in the {@link Screen}, or a path of the
 * formula's tree. Not thread-safe.
 */
public final class Coordinator {
    /** How many calls of {@link #sweep} a query may pass without a result. */
    public static final int SWEEPS_BEFORE_REPEAT = 4;

    private static final Result.Fault REMOVED = new Result.Fault("the query was removed", List.of());
    private static final Result.Fault ENDED =
            new Result.Fault("the instance has no rows left, or its family has changed", List.of());

    /** Takes the results. */
    public interface Output {
        void accept(Result result);

        /** Takes a result with the query or instance that it answers. */
        default void accept(Result result, Query answered) {
            accept(result);
        }
    }

    private final Output out;
    private final Inputs inputs = new Inputs();
    private final Register register = new Register(this::touch);
    private final Instances instances = new Instances(inputs, new Stage());
    private final List<StandingQuery> touched = new ArrayList<>();
    private final Screen screen = new Screen(this::touch);
    private final Narrower narrower = new Narrower(inputs);

    /** The instances that have ended since the last publication. */
    private List<StandingQuery> ended = new ArrayList<>();

    /** The ids of the instances of which the solver may have to hear. */
    private Set<String> unadvised = new LinkedHashSet<>();

    public Coordinator(Output out) {
        this.out = out;
    }

    /** Adds or replaces a query that is no family. Its first result comes with the next {@link #publish}. */
    public void put(Query query) {
        put(query, null);
    }

    /** The same, for a query whose results are to say why a replacement for it was refused. */
    public void put(Query query, @Nullable String refused) {
        StandingQuery owner = register.ownerOf(query.id());
        Formula formula = query.compile();
        begin(
                new StandingQuery(query, refused, null, formula, inputs.of(formula)),
                owner != null && owner.instance == null ? owner : null);
    }

    /** Removes a query and publishes its last result, even if only an earlier run knew the query. */
    public void remove(String id, long ts) {
        StandingQuery removed = register.ownerOf(id);
        if (removed == null) {
            out.accept(
                    new Result(id, ts, Result.Status.REMOVED, Double.NaN, Double.NaN, REMOVED, false, null, Map.of()));
        } else if (removed.instance == null) {
            register.leave(removed);
            detach(removed);
            if (register.ownerOf(id) == null) {
                emit(removed, removed.result(ts, Result.Status.REMOVED, Claim.NONE, REMOVED));
            } else {
                unadvised.add(id);
            }
        }
    }

    /** Takes a statement that has effect by the next {@link #publish}. */
    public void accept(Statement statement) {
        Input input = inputs.named(statement.item());
        Input.State before = input.state();
        input.accept(statement);
        Readers<Term> readers = input.readers;
        for (int index = 0; readers != null && index < readers.size(); index++) {
            Term term = readers.query(index);
            term.move(readers.slot(index), statement);
            StandingQuery query = term.moved(before, input.state());
            if (query != null) {
                query.touchedByLateTick |= statement.late();
                touch(query);
            }
        }
        if (input.column != null) {
            screen(input.column, statement, input.state() != before);
        }
        inputs.forgetIfUnused(input);
    }

    /** Takes what happens at one time. More may follow for that time, until it is published. */
    public void apply(Step step) {
        if (!step.families().isEmpty() || !step.rows().isEmpty()) {
            instances.take(step.families(), step.rows());
        }
        for (QueryChange change : step.changes()) {
            Query query = change.query();
            if (query == null) {
                remove(change.id(), step.ts());
            } else {
                put(query, change.refused());
            }
        }
        step.statements().forEach(this::accept);
    }

    /** Takes all that happens at one time, and publishes. */
    public void take(Step step) {
        apply(step);
        publish(step.ts());
    }

    /** Publishes, as of {@code ts}, every query whose last result no longer does. */
    public void publish(long ts) {
        findUnadvised();
        for (StandingQuery query : takeEnded()) {
            if (register.ownerOf(query.query.id()) == null) {
                emit(query, query.result(ts, Result.Status.REMOVED, Claim.NONE, ENDED));
            }
        }
        for (StandingQuery query : touched) {
            if (query.touched && !register.isWaiting(query)) {
                publish(query, ts);
            }
            query.touched = false;
            query.touchedByLateTick = false;
        }
        touched.clear();
    }

    /** In place of publishing, hands over each instance that may have changed, whichever of them has its id. */
    public void read(Consumer<Reading> readings) {
        for (StandingQuery query : takeEnded()) {
            readings.accept(new Reading(
                    requireNonNull(query.instance).open.number,
                    query.query,
                    Reading.Kind.GONE,
                    Double.NaN,
                    Double.NaN,
                    Double.NaN,
                    false,
                    false));
        }
        for (StandingQuery query : touched) {
            if (query.touched && query.instance != null) {
                query.refresh();
                readings.accept(query.read(query.instance));
            }
            query.touched = false;
            query.touchedByLateTick = false;
        }
        touched.clear();
        unadvised = unadvised.isEmpty() ? unadvised : new LinkedHashSet<>();
    }

    /**
     * The instances that have changed, as plain queries for the solver. Writing one out costs all its rows, so a large
     * one waits until its changes have paid for that, or until its bands no longer keep it within its bound.
     */
    public List<QueryChange> takeAdvice() {
        findUnadvised();
        if (unadvised.isEmpty()) {
            return List.of();
        }
        List<QueryChange> advice = new ArrayList<>();
        for (String id : unadvised) {
            StandingQuery owner = register.ownerOf(id);
            if (owner == null) {
                advice.add(QueryChange.remove(id));
            } else if (owner.instance != null) {
                advice.add(QueryChange.put(writtenOut(owner, owner.instance)));
                owner.instance.markAdvised();
            }
        }
        unadvised = new LinkedHashSet<>();
        return advice;
    }

    /** Hands over each instance as a plain query over the rows that count now, with its family. */
    public void forEachInstance(BiConsumer<Query, Query> action) {
        for (StandingQuery query : register.owners()) {
            if (query.instance != null) {
                action.accept(
                        writtenOut(query, query.instance),
                        query.instance.family().query());
            }
        }
    }

    /** Repeats, as of {@code ts}, each result that has stood for {@link #SWEEPS_BEFORE_REPEAT} whole sweeps. */
    public void sweep(long ts) {
        for (StandingQuery query : register.owners()) {
            Result last = query.last();
            if (last != null && query.sweepsSinceResult++ == SWEEPS_BEFORE_REPEAT) {
                query.sweepsSinceResult = 1;
                emit(query, last.repeatedAt(ts));
            }
        }
    }

    /** Repeats some of the standing results as of {@code ts}. */
    public void repeat(long ts, Predicate<Result> chosen) {
        for (StandingQuery query : register.owners()) {
            Result last = query.last();
            if (last != null && chosen.test(last)) {
                emit(query, last.repeatedAt(ts));
            }
        }
    }

    /** How many queries' last result has this status. */
    public int count(Result.Status status) {
        return register.count(status);
    }

    private void publish(StandingQuery query, long ts) {
        Result before = query.last();
        query.refresh();
        Result result = query.evaluate(ts, narrower);
        if (query.row != null) {
            query.reset(screen, query.row);
        }
        if (result != null) {
            register.count(before, result);
            query.sweepsSinceResult = 0;
            emit(query, result);
        }
    }

    private void emit(StandingQuery query, Result result) {
        out.accept(result, query.query);
    }

    private void findUnadvised() {
        for (int index = 0; instances.hasAny() && index < touched.size(); index++) {
            StandingQuery query = touched.get(index);
            Instance instance = query.instance;
            if (query.touched && instance != null && (instance.unadvised || hasRowsToAdvise(query, instance))) {
                unadvised.add(query.query.id());
            }
        }
    }

    private boolean hasRowsToAdvise(StandingQuery query, Instance instance) {
        Aggregates aggregates = instance.aggregates();
        if (aggregates == null) {
            return false;
        }
        query.refresh();
        Result last = query.last();
        boolean wasOk = last == null || last.status() == Result.Status.OK;
        return instance.hasUnadvisedRows()
                && (aggregates.canAffordWritingOut(false)
                        || ((wasOk || aggregates.canAffordWritingOut(true)) && query.isTooWide(narrower)));
    }

    private static Query writtenOut(StandingQuery standing, Instance instance) {
        standing.refresh();
        List<Alert> known = standing.query.alerts().stream()
                .filter(alert -> !Double.isNaN(alert.threshold()))
                .toList();
        return standing.query.instance(
                standing.query.id(), instance.writtenOut().text(), known.isEmpty() ? List.of() : known);
    }

    private List<StandingQuery> takeEnded() {
        List<StandingQuery> taken = ended;
        ended = taken.isEmpty() ? taken : new ArrayList<>();
        return taken;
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

    private void touch(StandingQuery query) {
        if (!query.touched) {
            query.touched = true;
            touched.add(query);
        }
    }

    private void begin(StandingQuery query, @Nullable StandingQuery earlier) {
        Products products = query.aggregates() == null ? Products.of(query.enclosure.formula()) : null;
        if (products != null) {
            query.row = screen.add(query, products);
        } else {
            query.countStates();
            inputs.attach(query);
        }
        register.enter(query, earlier);
        if (earlier != null) {
            detach(earlier);
        }
        touch(query);
    }

    private void detach(StandingQuery query) {
        // It stays listed, as finding it there would make the replacement of many queries quadratic.
        query.touched = false;
        if (query.row == null) {
            inputs.detach(query);
        } else {
            screen.remove(query.row);
            Stream.of(query.inputs).forEach(inputs::forgetIfUnused);
        }
    }

    private final class Stage implements Instances.Stage {
        @Override
        public StandingQuery begin(Instance instance, Query query, Formula formula) {
            StandingQuery standing =
                    new StandingQuery(query, instance.open.refused, instance, formula, inputs.of(formula));
            Coordinator.this.begin(standing, instance.standing);
            return standing;
        }

        @Override
        public void end(StandingQuery query) {
            register.leave(query);
            detach(query);
            ended.add(query);
            StandingQuery heir = register.ownerOf(query.query.id());
            if (heir == null || heir.instance != null) {
                unadvised.add(query.query.id());
            }
        }

        @Override
        public void touch(StandingQuery query) {
            Coordinator.this.touch(query);
        }
    }
}
