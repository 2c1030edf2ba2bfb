package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Result.Fault;
import io.polyband.coordinator.Result.Status;
import io.polyband.expression.Formula;
import io.polyband.query.Alert;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One query's or instance's interval, its last result, and the rule for when that result no longer does. */
final class StandingQuery extends Term {
    private static final Fault CONTESTED =
            new Fault("another query or instance has this id too, and has no results", List.of());

    final Query query;
    final @Nullable Instance instance;
    private final @Nullable String refused;
    private final String digest;

    /** How many inputs are in each {@link Input.State}, unless it is screened. */
    private int @Nullable [] inputsByState;

    /** Whether more has changed than its items' values. */
    boolean statesChanged;

    /** Whether another query has the same id, and waits for it. */
    boolean contested;

    private @Nullable Result last;

    // The last result if it was ok with every alert decided, else NaN: all that the common case reads.
    private double settledValue = Double.NaN;
    private double settledError = Double.NaN;

    /** If the query is screened, it hears no statement, and reads all its inputs when it is evaluated. */
    Screen.@Nullable Row row;

    /** Whether the query is listed for the next step. */
    boolean touched;

    boolean touchedByLateTick;
    int sweepsSinceResult;

    StandingQuery(Query query, @Nullable String refused, @Nullable Instance instance, Formula formula, Input[] inputs) {
        super(formula, inputs);
        this.query = query;
        this.refused = refused;
        this.instance = instance;
        digest = instance == null ? Digest.of(query) : instance.family().digest();
    }

    /** Counts its inputs' states from now on, so that a long formula need not be searched for them. */
    void countStates() {
        inputsByState = new int[Input.State.values().length];
        for (Input input : inputs) {
            inputsByState[input.state().ordinal()] += isAggregate(input) ? 0 : 1;
        }
    }

    @Override
    StandingQuery moved(Input.State before, Input.State after) {
        if (before != after && inputsByState != null) {
            inputsByState[before.ordinal()]--;
            inputsByState[after.ordinal()]++;
            statesChanged = true;
        }
        return this;
    }

    @Nullable
    Result last() {
        return last;
    }

    /** Has the next evaluation publish, whatever it finds. */
    void forgetLast() {
        last = null;
        statesChanged = true;
    }

    /** Tells the screen which interval needs no further look. */
    void reset(Screen screen, Screen.Row own) {
        screen.reset(own, settledValue, settledError);
    }

    /** Brings the interval up to date with what the coordinator has not told it. */
    void refresh() {
        Aggregates aggregates = aggregates();
        if (row != null) {
            readInputs();
        } else if (instance != null && aggregates != null) {
            statesChanged |= aggregates.refresh();
            for (int slot = 0; slot < inputs.length; slot++) {
                int aggregate = instance.family().aggregateOf(inputs[slot].name);
                if (aggregate >= 0) {
                    aggregates.fold(aggregate).moveTo(enclosure, slot);
                }
            }
        }
    }

    /** The result to publish as of {@code ts}, or null if the last one still stands. */
    @Nullable
    Result evaluate(long ts, Narrower narrower) {
        if (!statesChanged && Claim.reach(settledValue, enclosure.low(), enclosure.high()) <= settledError) {
            return null;
        }
        Fault obstacle = instance == null ? null : instance.obstacle();
        Result next = obstacle != null
                ? unknown(ts, obstacle)
                : enclosure.isDefined() ? defined(ts, narrower) : undefined(ts);
        statesChanged = false;
        if (next != null) {
            last = next;
            boolean settled = next.status() == Status.OK && !next.alerts().containsValue(Alert.Verdict.UNCERTAIN);
            settledValue = settled ? next.value() : Double.NaN;
            settledError = next.error();
        }
        return next;
    }

    /** Whether the bands leave it too wide for its bound or for an alert. */
    boolean isTooWide(Narrower narrower) {
        return enclosure.isDefined()
                ? narrower.fallsShort(query, narrower.claim(this))
                : Double.isFinite(enclosure.value());
    }

    /** Its interval as it is. */
    Reading read(Instance own) {
        boolean defined = own.obstacle() == null && enclosure.isDefined();
        boolean undefined = own.obstacle() != null
                || (!Double.isFinite(enclosure.value()) && (has(Input.MISSING) || items().noneMatch(Input::hasBand)));
        boolean doubted = has(Input.UNSURE & ~Input.State.STALE.bit()) || own.open.doubt() != null;
        return defined
                ? new Reading(
                        own.open.number,
                        query,
                        Reading.Kind.DEFINED,
                        enclosure.value(),
                        enclosure.low(),
                        enclosure.high(),
                        doubted,
                        touchedByLateTick)
                : new Reading(
                        own.open.number,
                        query,
                        undefined ? Reading.Kind.UNDEFINED : Reading.Kind.UNDECIDABLE,
                        Double.NaN,
                        Double.NaN,
                        Double.NaN,
                        doubted,
                        touchedByLateTick);
    }

    @Nullable
    Aggregates aggregates() {
        return instance == null ? null : instance.aggregates();
    }

    private @Nullable Result undefined(long ts) {
        Aggregates aggregates = aggregates();
        boolean lacksItems = has(Input.MISSING)
                && (aggregates != null
                        || enclosure.lacksAnItem()
                        || !enclosure.formula().chooses());
        if (lacksItems && !statesChanged && last != null && !last.hasValue()) {
            return null;
        }
        if (lacksItems) {
            return unknown(ts, fault(Reasons.forMissing(states()), suspects(Input.MISSING)));
        }
        if (aggregates != null && enclosure.lacksAnItem() && aggregates.isAnyEmpty()) {
            return unknown(ts, new Fault("an average, minimum or maximum has no rows", List.of()));
        }
        return unknown(
                ts,
                fault(
                        Double.isFinite(enclosure.value())
                                ? "the formula may be undefined within its items' bands"
                                : "the formula is undefined at its items' values",
                        items()));
    }

    private @Nullable Result unknown(long ts, Fault fault) {
        Result next = result(ts, Status.UNKNOWN, Claim.NONE, fault);
        return last != null
                        && !last.hasValue()
                        && fault.equals(last.fault())
                        && Objects.equals(next.instance(), last.instance())
                ? null
                : next;
    }

    private @Nullable Result defined(long ts, Narrower narrower) {
        Claim claim = narrower.claim(this);
        String doubt = instance == null ? null : instance.open.doubt();
        Result next;
        if (has(Input.UNSURE) || doubt != null) {
            boolean sameCause = !statesChanged && last != null && last.status() == Status.STALE;
            next = result(
                    ts,
                    Status.STALE,
                    claim,
                    sameCause
                            ? requireNonNull(last).fault()
                            : fault(Reasons.forStale(states(), doubt), suspects(Input.UNSURE)));
        } else if (claim.isWithinBound(query)) {
            next = result(
                    ts,
                    Status.OK,
                    claim,
                    contested ? CONTESTED : instance == null ? null : instance.remark(query.alerts()));
        } else {
            next = result(
                    ts,
                    Status.DEGRADED,
                    claim,
                    fault(Reasons.forDegraded(query, claim), items().filter(Input::hasBand)));
        }
        boolean lastIsTrue = last != null && Claim.reach(last.value(), narrower.low(), narrower.high()) <= last.error();
        return lastIsTrue && !saysMore(next, requireNonNull(last)) ? null : next;
    }

    /** Whether a new result is worth publishing although the last is still true. */
    private static boolean saysMore(Result next, Result last) {
        if (!Objects.equals(next.instance(), last.instance())) {
            return true;
        }
        if (last.status() == Status.OK && next.status() == Status.DEGRADED) {
            return false;
        }
        return next.status() != last.status()
                || !Objects.equals(next.fault(), last.fault())
                || (next.status() != Status.OK && next.error() < last.error() / 2)
                || next.alerts().entrySet().stream()
                        .anyMatch(alert -> alert.getValue() != Alert.Verdict.UNCERTAIN
                                && alert.getValue() != last.alerts().get(alert.getKey()));
    }

    Result result(long ts, Status status, Claim claim, @Nullable Fault fault) {
        Result.Rows rows = instance == null
                ? null
                : last != null && !statesChanged
                        ? last.instance()
                        : instance.describe().withThresholdsOf(query.alerts());
        if (rows != null && status == Status.REMOVED) {
            rows = new Result.Rows(rows.keys());
        }
        Map<String, Alert.Verdict> alerts = claim.verdicts(query, status == Status.STALE);
        return new Result(
                query.id(),
                ts,
                status,
                claim.value(),
                claim.error(),
                fault,
                touchedByLateTick,
                query.revision(),
                alerts,
                refused,
                digest,
                Result.NO_RUN,
                rows);
    }

    private boolean has(int some) {
        return (states() & some) != 0;
    }

    private int states() {
        Aggregates aggregates = aggregates();
        int states = aggregates == null ? 0 : aggregates.states();
        if (inputsByState == null) {
            for (Input input : inputs) {
                states |= input.state().bit();
            }
        }
        for (int state = 0; inputsByState != null && state < inputsByState.length; state++) {
            states |= inputsByState[state] > 0 ? 1 << state : 0;
        }
        return states;
    }

    private Stream<Input> suspects(int states) {
        Aggregates aggregates = aggregates();
        return (aggregates == null ? own() : Stream.concat(own(), aggregates.suspects(states)))
                .filter(input -> input.isIn(states));
    }

    private Stream<Input> items() {
        Aggregates aggregates = aggregates();
        return aggregates == null ? own() : Stream.concat(own(), aggregates.items());
    }

    private Stream<Input> own() {
        return Arrays.stream(inputs).filter(input -> !isAggregate(input));
    }

    private boolean isAggregate(Input input) {
        return instance != null && instance.family().aggregateOf(input.name) >= 0;
    }

    /** The search for names ends early, even if they are few and occur again and again. */
    private static Fault fault(String reason, Stream<Input> atFault) {
        return new Fault(
                reason,
                atFault.limit(10L * Fault.MAX_ITEMS)
                        .map(input -> input.name)
                        .distinct()
                        .limit(Fault.MAX_ITEMS)
                        .toList());
    }
}
