package io.polyband.coordinator;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.filter.Statement;
import org.jspecify.annotations.Nullable;

/** A formula that follows its items' statements: a query's own, or that of one row in an aggregate. */
abstract class Term {
    final Input[] inputs;
    final Enclosure enclosure;

    Term(Formula formula, Input[] inputs) {
        this.inputs = inputs;
        enclosure = new Enclosure(formula);
    }

    /** Hears that an input has a new statement, and returns the query that must be looked at, if it has begun. */
    abstract @Nullable StandingQuery moved(Input.State before, Input.State after);

    /** Brings the interval up to date with all inputs. */
    void readInputs() {
        enclosure.expectAllToMove();
        for (int slot = 0; slot < inputs.length; slot++) {
            Statement statement = inputs[slot].statement();
            if (statement != null) {
                move(slot, statement);
            }
        }
    }

    final void move(int slot, Statement statement) {
        enclosure.move(slot, statement.value(), statement.low(), statement.high());
    }
}
