package io.polyband.view.where;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.view.field.Value;
import io.polyband.view.where.Condition.Comparison;
import io.polyband.view.where.Condition.Operand;
import io.polyband.view.where.Condition.Relation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Makes a {@link Condition} of what the formulas' parser has read, and collects its comparisons. */
final class ConditionBuilder {
    private final List<Comparison> comparisons = new ArrayList<>();

    List<Comparison> comparisons() {
        return comparisons;
    }

    /** The parser has made sure that this is a test. */
    Condition of(Expression test) {
        Operation operation = ((Expression.Call) test).operation();
        List<Expression> parts = test.children();
        if (operation == Operation.NOT) {
            return new Condition.Not(of(parts.get(0)));
        }
        if (operation == Operation.AND || operation == Operation.OR) {
            return new Condition.Chain(
                    parts.stream().map(this::of).toList(), operation == Operation.AND ? Verdict.NO : Verdict.YES);
        }
        Relation relation = new Relation(operation != Operation.EQUAL, operation != Operation.LESS);
        Comparison comparison = new Comparison(operand(parts.get(0)), relation, operand(parts.get(1)));
        comparisons.add(comparison);
        return comparison;
    }

    private static Operand operand(Expression side) {
        if (side instanceof Expression.Item field) {
            return new Condition.Name(field.name());
        }
        if (side instanceof Expression.Literal literal) {
            return new Condition.Literal(
                    switch (literal.kind()) {
                        case NUMBER -> new Value.Numeric(new BigDecimal(literal.text()));
                        case TEXT -> new Value.Text(literal.text());
                        case FLAG -> new Value.Flag(Boolean.parseBoolean(literal.text()));
                    });
        }
        if (side instanceof Expression.Sum negation
                && negation.terms().size() == 1
                && operand(negation.terms().get(0).expression()) instanceof Condition.Literal literal
                && literal.value() instanceof Value.Numeric number) {
            return new Condition.Literal(new Value.Numeric(number.exact().negate()));
        }
        return new Condition.Computed(Formula.of(side));
    }
}
