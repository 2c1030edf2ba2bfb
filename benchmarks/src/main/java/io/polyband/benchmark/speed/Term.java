package io.polyband.benchmark.speed;

import io.polyband.expression.Expression;
import io.polyband.expression.Parser;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;

/** A term of a portfolio: a weight times two items. */
record Term(double weight, String first, String second) {

    /** A query's terms, or none unless it is a sum of such terms alone. */
    static List<Term> of(Query query) {
        List<Term> terms = new ArrayList<>();
        if (Parser.parse(query.expression()) instanceof Expression.Sum sum) {
            for (Expression.Operand term : sum.terms()) {
                if (term.expression() instanceof Expression.Product product
                        && product.factors().size() == 3
                        && product.factors().stream().noneMatch(Expression.Operand::inverted)
                        && product.factors().get(0).expression() instanceof Expression.Constant weight
                        && product.factors().get(1).expression() instanceof Expression.Item first
                        && product.factors().get(2).expression() instanceof Expression.Item second) {
                    terms.add(
                            new Term(term.inverted() ? -weight.value() : weight.value(), first.name(), second.name()));
                } else {
                    return List.of();
                }
            }
        }
        return terms;
    }
}
