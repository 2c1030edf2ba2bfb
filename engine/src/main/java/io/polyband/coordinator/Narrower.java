package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.expression.MeanValueForm;
import io.polyband.filter.Statement;
import io.polyband.query.Query;

/**
 * Finds the claim for a query whose formula is defined. Narrowing by the mean-value form costs the whole formula, so it
 * is tried only where the plain interval falls short. Scratch space that serves any number of queries in turn.
 */
final class Narrower {
    private final MeanValueForm form = new MeanValueForm();
    private final Inputs inputs;
    private double low;
    private double high;

    Narrower(Inputs inputs) {
        this.inputs = inputs;
    }

    Claim claim(StandingQuery standing) {
        low = standing.enclosure.low();
        high = standing.enclosure.high();
        Claim claim = covering(standing);
        if (!fallsShort(standing.query, claim)) {
            return claim;
        }
        Aggregates aggregates = standing.aggregates();
        if (aggregates != null) {
            return narrowRows(standing, requireNonNull(standing.instance), aggregates);
        }
        if (standing.enclosure.formula().repeatsAnItem()) {
            form.narrow(standing.enclosure);
            meet(form.low(), form.high());
        }
        return covering(standing);
    }

    boolean fallsShort(Query query, Claim claim) {
        return !claim.isWithinBound(query) || claim.leavesAnAlertOpen(query);
    }

    /** The low end of the interval that the last claim covers. */
    double low() {
        return low;
    }

    double high() {
        return high;
    }

    /** Rows that offset each other show only in the whole formula. In a sum, what that has shown outlasts a few changes. */
    private Claim narrowRows(StandingQuery standing, Instance instance, Aggregates aggregates) {
        meet(aggregates.carried[0], aggregates.carried[1]);
        Formula flat = fallsShort(standing.query, covering(standing)) ? instance.flat(aggregates) : null;
        if (flat != null) {
            Enclosure whole = new Enclosure(flat);
            whole.expectAllToMove();
            for (int slot = 0; slot < flat.items().size(); slot++) {
                Statement statement = inputs.named(flat.items().get(slot)).statement();
                if (statement != null) {
                    whole.move(slot, statement.value(), statement.low(), statement.high());
                }
            }
            if (whole.isDefined()) {
                form.narrow(whole);
                meet(form.low(), form.high());
            }
            if (instance.family().isOneSum()) {
                aggregates.carried[0] = low;
                aggregates.carried[1] = high;
            }
        }
        return covering(standing);
    }

    private void meet(double otherLow, double otherHigh) {
        if (Double.isFinite(otherHigh - otherLow)) {
            low = Math.max(low, otherLow);
            high = Math.min(high, otherHigh);
        }
    }

    private Claim covering(StandingQuery standing) {
        return Claim.covering(standing.query, standing.enclosure.value(), low, high);
    }
}
