package io.polyband.coordinator;

import io.polyband.coordinator.Result.Fault;
import io.polyband.coordinator.Result.Status;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.expression.MeanValueForm;
import io.polyband.filter.Statement;
import io.polyband.query.Alert;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One query's interval, its last result, and the rule for when that result no longer does. */
final class StandingQuery {
    final Query query;
    final Input[] inputs;
    private final @Nullable String refused;
    private final String digest;
    private final Enclosure enclosure;
    private final boolean repeatsAnItem;

    /** How many inputs are in each {@link Input.State}. */
    private final int[] inputsByState = new int[Input.State.values().length];

    boolean statesChanged;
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

    StandingQuery(Query query, @Nullable String refused, Formula formula, Input[] inputs) {
        this.query = query;
        this.refused = refused;
        digest = Digest.of(query);
        this.inputs = inputs;
        enclosure = new Enclosure(formula);
        repeatsAnItem = formula.repeatsAnItem();
    }

    /** Brings the interval up to date with all inputs. */
    void readInputs() {
        Arrays.fill(inputsByState, 0);
        enclosure.expectAllToMove();
        for (int slot = 0; slot < inputs.length; slot++) {
            inputsByState[inputs[slot].state().ordinal()]++;
            Statement statement = inputs[slot].statement();
            if (statement != null) {
                move(slot, statement);
            }
        }
    }

    void move(int slot, Statement statement) {
        enclosure.move(slot, statement.value(), statement.low(), statement.high());
    }

    void changeState(Input.State from, Input.State to) {
        inputsByState[from.ordinal()]--;
        inputsByState[to.ordinal()]++;
        statesChanged = true;
    }

    @Nullable
    Result last() {
        return last;
    }

    /** Tells the screen which interval needs no further look. */
    void reset(Screen screen, Screen.Row own) {
        screen.reset(own, settledValue, settledError);
    }

    /** The result to publish as of {@code ts}, or null if the last one still stands. */
    @Nullable
    Result evaluate(long ts, MeanValueForm form) {
        double low = enclosure.low();
        double high = enclosure.high();
        if (!statesChanged && Claim.reach(settledValue, low, high) <= settledError) {
            return null;
        }
        Result next = enclosure.isDefined() ? defined(ts, low, high, form) : undefined(ts);
        statesChanged = false;
        if (next != null) {
            last = next;
            boolean settled = next.status() == Status.OK && !next.alerts().containsValue(Alert.Verdict.UNCERTAIN);
            settledValue = settled ? next.value() : Double.NaN;
            settledError = next.error();
        }
        return next;
    }

    private @Nullable Result undefined(long ts) {
        boolean lacksItems = count(Input.State.ABSENT) + count(Input.State.INVALID) > 0;
        if (lacksItems && !statesChanged && last != null) {
            return null;
        }
        Fault fault;
        if (lacksItems) {
            String reason = count(Input.State.INVALID) == 0
                    ? "an item has no tick yet"
                    : count(Input.State.ABSENT) == 0
                            ? "an item reported NaN, infinity or null"
                            : "an item has no tick yet, and another reported NaN, infinity or null";
            fault = fault(reason, input -> input.state() == Input.State.ABSENT || input.state() == Input.State.INVALID);
        } else if (Double.isFinite(enclosure.value())) {
            fault = fault("the formula may be undefined within its items' bands", input -> true);
        } else {
            fault = fault("the formula is undefined at its items' values", input -> true);
        }
        return last != null && fault.equals(last.fault()) ? null : result(ts, Status.UNKNOWN, Claim.NONE, fault);
    }

    private @Nullable Result defined(long ts, double plainLow, double plainHigh, MeanValueForm form) {
        double low = plainLow;
        double high = plainHigh;
        Claim claim = Claim.covering(query, enclosure.value(), low, high);
        // Narrowing costs the whole formula, so it is tried only where the plain interval falls short.
        if (repeatsAnItem
                && (!claim.isWithinBound(query) || claim.verdicts(query).containsValue(Alert.Verdict.UNCERTAIN))) {
            form.narrow(enclosure);
            low = form.low();
            high = form.high();
            claim = Claim.covering(query, enclosure.value(), low, high);
        }
        Result next;
        if (count(Input.State.LOST) + count(Input.State.BEHIND) + count(Input.State.STALE) > 0) {
            next = result(ts, Status.STALE, claim, fault(whyStale(), Input::isStale));
        } else if (claim.isWithinBound(query)) {
            next = result(ts, Status.OK, claim, null);
        } else {
            boolean nearZero = query.bound().floor() == 0 && Math.abs(claim.value()) <= claim.error();
            String reason = nearZero
                    ? "the value is so near zero that a percent bound allows almost no error; give the query a floor"
                    : "the error is above the bound";
            Fault fault = fault(reason, Input::hasBand);
            next = result(ts, Status.DEGRADED, claim, fault);
        }
        boolean lastIsTrue = last != null && Claim.reach(last.value(), low, high) <= last.error();
        return lastIsTrue && !saysMore(next, Objects.requireNonNull(last)) ? null : next;
    }

    private String whyStale() {
        StringJoiner reasons = new StringJoiner("; ");
        if (count(Input.State.LOST) > 0) {
            reasons.add(Fault.TICKS_LOST);
        }
        if (count(Input.State.BEHIND) > 0) {
            reasons.add("an item's last tick was further behind the clock than ticks.max-behind allows");
        }
        if (count(Input.State.STALE) > 0) {
            reasons.add("an item has been silent for too long");
        }
        return reasons.toString();
    }

    /** Whether a new result is worth publishing although the last is still true. */
    private static boolean saysMore(Result next, Result last) {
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
        Map<String, Alert.Verdict> alerts =
                (status == Status.OK || status == Status.DEGRADED ? claim : Claim.NONE).verdicts(query);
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
                Result.NO_RUN);
    }

    private Fault fault(String reason, Predicate<Input> atFault) {
        List<String> names = Arrays.stream(inputs)
                .filter(atFault)
                .limit(Fault.MAX_ITEMS)
                .map(input -> input.name)
                .toList();
        return new Fault(reason, names);
    }

    private int count(Input.State state) {
        return inputsByState[state.ordinal()];
    }
}
