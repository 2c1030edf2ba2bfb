package io.polyband.expression;

import io.polyband.expression.Expression.Operand;
import io.polyband.input.BadInputException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a formula by recursive descent.
 *
 * <pre>
 * sum     = product (("+" | "-") product)*
 * product = signed (("*" | "/") signed)*
 * signed  = ("+" | "-") signed | atom ("^" signed)?
 * atom    = number | "pi" | item | function "(" sum ")" | "(" sum ")"
 * </pre>
 */
public final class Parser {
    /** The most characters in a formula. */
    public static final int MAX_LENGTH = 1_000_000;

    /** The deepest nesting of parentheses, functions, signs and powers. */
    public static final int MAX_DEPTH = 200;

    private static final char END = '\0';
    private static final int EXCERPT = 20;

    private final String text;
    private int at;
    private int depth;
    private int itemsRead;

    private Parser(String text) {
        this.text = text;
    }

    /** Parses a formula, or throws a {@link BadInputException} that gives the column of the mistake. */
    public static Expression parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new BadInputException(
                    "the expression has " + text.length() + " characters, and the limit is " + MAX_LENGTH);
        }
        Parser parser = new Parser(text);
        Expression expression = parser.sum();
        if (parser.peek() == ')') {
            throw parser.error(parser.at, "this ')' closes nothing");
        }
        if (parser.at < text.length()) {
            throw parser.error(parser.at, "expected an operator (an item with unusual characters goes in backticks)");
        }
        return expression;
    }

    private Expression sum() {
        List<Operand> terms = new ArrayList<>();
        terms.add(new Operand(product(), false));
        for (char sign = peek(); sign == '+' || sign == '-'; sign = peek()) {
            at++;
            terms.add(new Operand(product(), sign == '-'));
        }
        return terms.size() == 1 ? terms.get(0).expression() : new Expression.Sum(List.copyOf(terms));
    }

    private Expression product() {
        List<Operand> factors = new ArrayList<>();
        factors.add(new Operand(signed(), false));
        for (char sign = peek(); sign == '*' || sign == '/'; sign = peek()) {
            at++;
            factors.add(new Operand(signed(), sign == '/'));
        }
        return factors.size() == 1 ? factors.get(0).expression() : new Expression.Product(List.copyOf(factors));
    }

    private Expression signed() {
        if (depth++ > MAX_DEPTH) {
            throw error(at, "the expression is nested deeper than the limit of " + MAX_DEPTH);
        }
        Expression signed;
        if (skip('-')) {
            signed = new Expression.Sum(List.of(new Operand(signed(), true)));
        } else if (skip('+')) {
            signed = signed();
        } else {
            Expression base = atom();
            signed = skip('^') ? new Expression.Power(base, exponent()) : base;
        }
        depth--;
        return signed;
    }

    private double exponent() {
        peek();
        int start = at;
        int itemsBefore = itemsRead;
        Expression exponent = signed();
        if (itemsRead != itemsBefore) {
            throw error(start, "an exponent must be a constant");
        }
        double value = exponent instanceof Expression.Constant constant
                ? constant.value()
                : Formula.of(exponent).valueAt(new double[0]);
        if (!Double.isFinite(value)) {
            throw error(start, "this exponent is not a finite number");
        }
        return value;
    }

    private Expression atom() {
        char next = peek();
        if (next == '(') {
            return parenthesised();
        }
        if (next == '`') {
            return quotedItem();
        }
        if (isDigit(next) || (next == '.' && isDigit(charAt(at + 1)))) {
            return number();
        }
        if (isLetter(next)) {
            return word();
        }
        throw error(at, "expected a number, an item or '('");
    }

    private Expression parenthesised() {
        int opening = at++;
        Expression inner = sum();
        if (!skip(')')) {
            throw error(at, "expected an operator, or ')' for the '(' at column " + column(opening));
        }
        return inner;
    }

    private Expression quotedItem() {
        int closing = text.indexOf('`', at + 1);
        if (closing <= at + 1) {
            throw error(at, closing < 0 ? "this backtick is never closed" : "an item's name cannot be empty");
        }
        String name = text.substring(at + 1, closing);
        at = closing + 1;
        return item(name);
    }

    private Expression number() {
        int start = at;
        skipDigits();
        if (charAt(at) == '.') {
            at++;
            skipDigits();
        }
        int digits = at + (charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1);
        if ((charAt(at) == 'e' || charAt(at) == 'E') && isDigit(charAt(digits))) {
            at = digits;
            skipDigits();
        }
        double value = Double.parseDouble(text.substring(start, at));
        if (Double.isInfinite(value)) {
            throw error(start, "this number is too large");
        }
        return new Expression.Constant(value);
    }

    private Expression word() {
        int start = at;
        while (isLetter(charAt(at)) || isDigit(charAt(at)) || charAt(at) == '.') {
            at++;
        }
        String word = text.substring(start, at);
        if (peek() != '(') {
            return word.equals("pi") ? new Expression.Constant(Math.PI) : item(word);
        }
        return switch (word) {
            case "sqrt" -> new Expression.Power(parenthesised(), 0.5);
            case "abs" -> new Expression.Abs(parenthesised());
            default -> throw error(start, "unknown function; the functions are sqrt and abs");
        };
    }

    private Expression item(String name) {
        itemsRead++;
        return new Expression.Item(name);
    }

    private void skipDigits() {
        while (isDigit(charAt(at))) {
            at++;
        }
    }

    private boolean skip(char expected) {
        boolean found = peek() == expected;
        if (found) {
            at++;
        }
        return found;
    }

    /** Moves past blanks and returns the next character. */
    private char peek() {
        while (Character.isWhitespace(charAt(at)) || Character.isSpaceChar(charAt(at))) {
            at++;
        }
        return charAt(at);
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : END;
    }

    private int column(int index) {
        return text.codePointCount(0, index) + 1;
    }

    private BadInputException error(int index, String problem) {
        String rest = text.substring(index, Math.min(text.length(), index + EXCERPT));
        String place = rest.isEmpty() ? "the end" : "'" + rest.replaceAll("\\p{Cntrl}", " ") + "'";
        return new BadInputException("column " + column(index) + ", at " + place + ": " + problem);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    }
}
