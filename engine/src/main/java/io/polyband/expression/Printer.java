package io.polyband.expression;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes an expression as text, with parentheses wherever they keep the order of its operations. */
final class Printer {
    private static final Pattern WORD = Pattern.compile("(?!(?i:pi|not|and|or)$)[A-Za-z_][\\w.]*");

    /** How tightly a node holds together, from a test with {@code or} up to a name or a call. */
    private enum Binding {
        CHAIN,
        COMPARISON,
        SUM,
        PRODUCT,
        POWER,
        ATOM
    }

    private final StringBuilder text = new StringBuilder();

    private Printer() {}

    static String print(Expression expression) {
        Printer printer = new Printer();
        printer.append(expression);
        return printer.text.toString();
    }

    private void append(Expression expression) {
        if (expression instanceof Expression.Constant constant) {
            long whole = (long) constant.value();
            text.append(
                    whole == constant.value() && Math.abs(constant.value()) < 1e15
                            ? Long.toString(whole)
                            : Double.toString(constant.value()));
        } else if (expression instanceof Expression.Item item) {
            text.append(WORD.matcher(item.name()).matches() ? item.name() : quoted("`", item.name()));
        } else if (expression instanceof Expression.Column column) {
            text.append('{').append(column.name()).append('}');
        } else if (expression instanceof Expression.Literal literal) {
            text.append(literal.kind() == Expression.Literal.Kind.TEXT ? quoted("'", literal.text()) : literal.text());
        } else if (expression instanceof Expression.Sum sum) {
            append(sum.terms(), "-", " + ", " - ", Binding.SUM);
        } else if (expression instanceof Expression.Product product) {
            append(product.factors(), "1/", "*", "/", Binding.PRODUCT);
        } else if (expression instanceof Expression.Aggregate aggregate) {
            appendCall(aggregate.kind().name().toLowerCase(Locale.ROOT), aggregate.children());
        } else if (expression instanceof Expression.Call call && binding(call) == Binding.ATOM) {
            appendCall(call.operation().spelling(), call.children());
        } else {
            String sign = ((Expression.Call) expression).operation().spelling();
            for (int index = 0; index < expression.children().size(); index++) {
                text.append(index == 0 ? "" : binding(expression) == Binding.POWER ? sign : " " + sign + " ");
                appendWithin(expression.children().get(index), binding(expression));
            }
        }
    }

    private void append(
            List<Expression.Operand> operands, String invertedFirst, String sign, String inverse, Binding outer) {
        for (int index = 0; index < operands.size(); index++) {
            boolean inverted = operands.get(index).inverted();
            text.append(index == 0 ? (inverted ? invertedFirst : "") : inverted ? inverse : sign);
            appendWithin(operands.get(index).expression(), outer);
        }
    }

    private void appendCall(String name, List<Expression> arguments) {
        text.append(name).append('(');
        for (int index = 0; index < arguments.size(); index++) {
            text.append(index == 0 ? "" : ", ");
            append(arguments.get(index));
        }
        text.append(')');
    }

    private void appendWithin(Expression inner, Binding outer) {
        boolean loose = binding(inner).compareTo(outer) <= 0;
        text.append(loose ? "(" : "");
        append(inner);
        text.append(loose ? ")" : "");
    }

    private static Binding binding(Expression expression) {
        if (expression instanceof Expression.Call call) {
            Operation operation = call.operation();
            if (operation == Operation.AND || operation == Operation.OR) {
                return Binding.CHAIN;
            }
            boolean compares = operation.isTest() && operation != Operation.NOT;
            return compares ? Binding.COMPARISON : operation == Operation.POWER ? Binding.POWER : Binding.ATOM;
        }
        if (expression instanceof Expression.Sum
                || (expression instanceof Expression.Constant constant && constant.value() < 0)) {
            return Binding.SUM;
        }
        return expression instanceof Expression.Product ? Binding.PRODUCT : Binding.ATOM;
    }

    private static String quoted(String quote, String content) {
        return quote + content.replace(quote, quote + quote) + quote;
    }
}
