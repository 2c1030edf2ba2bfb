package io.polyband.expression;

import io.polyband.expression.Expression.Call;
import io.polyband.expression.Expression.Literal;
import io.polyband.expression.Expression.Operand;
import io.polyband.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads a formula, or a view's condition, by recursive descent.
 *
 * <pre>
 * formula    = all ("or" all)*
 * all        = negation ("and" negation)*
 * negation   = "not" negation | sum (relation sum)?
 * sum        = product (("+" | "-") product)*
 * product    = signed (("*" | "/") signed)*
 * signed     = ("+" | "-") signed | atom ("^" signed)?
 * atom       = number | "pi" | item | "{" column "}" | function "(" formula ("," formula)* ")" | "(" formula ")"
 * </pre>
 *
 * Each method throws a {@link BadInputException} that gives the column of the mistake.
 */
public final class Parser {
    /** The most characters in a formula. */
    public static final int MAX_LENGTH = 1_000_000;

    /** The deepest nesting of parentheses, functions, signs and powers. */
    public static final int MAX_DEPTH = 200;

    /** Exact arithmetic on a condition's number costs the square of its digits. */
    private static final int LONGEST_LITERAL = 1_000;

    private static final Pattern LONG_EXPONENT = Pattern.compile("[eE][-+]?\\d{4}");
    private static final List<String> RELATIONS = List.of("<=", ">=", "==", "!=", "<>", "<", ">", "=");
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "null");

    private enum Use {
        QUERY,
        FAMILY,
        CONDITION,
        PRINTED
    }

    private final Scanner text;
    private final Use use;
    private int depth;

    private Parser(String text, Use use) {
        this.text = new Scanner(text);
        this.use = use;
    }

    /** The formula of a plain query. */
    public static Expression parse(String text) {
        return parse(text, Use.QUERY);
    }

    /** A formula that may have columns and aggregates. */
    public static Expression parseFamily(String text) {
        return parse(text, Use.FAMILY);
    }

    /** A view's condition. It may have text, {@code true} and {@code false}, and its numbers stay exact. */
    public static Expression parseCondition(String text) {
        return parse(text, Use.CONDITION);
    }

    /** What {@link Expression#text} wrote. With definitions opened or rows written out, it may be of any size. */
    public static Expression parsePrinted(String text) {
        return parse(text, Use.PRINTED);
    }

    private static Expression parse(String text, Use use) {
        if (text.length() > MAX_LENGTH && use != Use.PRINTED) {
            throw new BadInputException(
                    "the expression has " + text.length() + " characters, and the limit is " + MAX_LENGTH);
        }
        return new Parser(text, use).whole();
    }

    private Expression whole() {
        Expression whole = formula();
        if (text.peek() == ')') {
            throw text.error(text.place(), "this ')' closes nothing");
        }
        if (!text.isAtEnd()) {
            throw text.error(text.place(), "expected an operator (a name with unusual characters goes in backticks)");
        }
        return use == Use.CONDITION ? test(whole, text.place()) : whole;
    }

    private Expression formula() {
        return chain(Operation.OR, () -> chain(Operation.AND, this::negation));
    }

    private Expression chain(Operation keyword, Supplier<Expression> part) {
        Expression first = part.get();
        int end = text.place();
        if (!text.skipWord(keyword.spelling())) {
            return first;
        }
        List<Expression> parts = new ArrayList<>(List.of(test(first, end)));
        do {
            parts.add(test(part.get(), text.place()));
        } while (text.skipWord(keyword.spelling()));
        return new Call(keyword, List.copyOf(parts));
    }

    /** In a formula an item may be called {@code not}. It is one unless an operand follows. */
    private Expression negation() {
        int start = text.place();
        if (text.skipWord("not")
                && (use == Use.CONDITION
                        || text.isAtWord()
                        || text.isAtNumber()
                        || text.peek() == '`'
                        || text.peek() == '{')) {
            return new Call(Operation.NOT, test(nested(this::negation), text.place()));
        }
        text.backTo(start);
        Expression left = sum();
        for (String relation : RELATIONS) {
            if (text.skip(relation)) {
                return comparison(left, relation, sum());
            }
        }
        return left;
    }

    private Expression comparison(Expression left, String relation, Expression right) {
        if ("<>=!".indexOf(text.peek()) >= 0) {
            throw text.error(text.place(), "comparisons do not chain; join them with 'and'");
        }
        return switch (relation) {
            case "<" -> new Call(Operation.LESS, left, right);
            case "<=" -> new Call(Operation.AT_MOST, left, right);
            case ">" -> new Call(Operation.LESS, right, left);
            case ">=" -> new Call(Operation.AT_MOST, right, left);
            case "=", "==" -> new Call(Operation.EQUAL, left, right);
            default -> new Call(Operation.NOT, new Call(Operation.EQUAL, left, right));
        };
    }

    /** In a formula a name may be that of a definition, which is checked once it has been opened. */
    private Expression test(Expression test, int end) {
        if (!test.isTest() && (use == Use.CONDITION || !(test instanceof Expression.Item))) {
            throw text.error(end, "expected one of < <= > >= = !=");
        }
        return test;
    }

    private Expression sum() {
        List<Operand> terms = new ArrayList<>();
        terms.add(new Operand(product(), false));
        for (char sign = text.peek(); text.skip('+') || text.skip('-'); sign = text.peek()) {
            terms.add(new Operand(product(), sign == '-'));
        }
        return terms.size() == 1 ? terms.get(0).expression() : new Expression.Sum(List.copyOf(terms));
    }

    private Expression product() {
        List<Operand> factors = new ArrayList<>();
        factors.add(new Operand(nested(this::signed), false));
        for (char sign = text.peek(); text.skip('*') || text.skip('/'); sign = text.peek()) {
            factors.add(new Operand(nested(this::signed), sign == '/'));
        }
        return factors.size() == 1 ? factors.get(0).expression() : new Expression.Product(List.copyOf(factors));
    }

    private Expression nested(Supplier<Expression> part) {
        if (depth++ > MAX_DEPTH && use != Use.PRINTED) {
            throw text.error(text.place(), "the expression is nested deeper than the limit of " + MAX_DEPTH);
        }
        Expression inner = part.get();
        depth--;
        return inner;
    }

    private Expression signed() {
        if (text.skip('-')) {
            return Expression.negation(nested(this::signed));
        }
        if (text.skip('+')) {
            return nested(this::signed);
        }
        Expression base = atom();
        return text.skip('^') ? new Call(Operation.POWER, base, exponent()) : base;
    }

    private Expression exponent() {
        int start = text.place();
        Expression exponent = nested(this::signed);
        if (use == Use.PRINTED || exponent instanceof Expression.Constant || !exponent.isConstant()) {
            return exponent;
        }
        double value = Formula.of(exponent).valueAt(new double[0]);
        if (!Double.isFinite(value)) {
            throw text.error(start, "this exponent is not a finite number");
        }
        return new Expression.Constant(value);
    }

    private Expression atom() {
        int start = text.place();
        if (text.skip('(')) {
            return closed(formula(), start);
        }
        if (text.skip('{')) {
            return column(start);
        }
        if (text.peek() == '`') {
            String name = text.quoted();
            if (name.isEmpty() && use != Use.CONDITION) {
                throw text.error(start, "an item's name cannot be empty");
            }
            return new Expression.Item(name);
        }
        if (use == Use.CONDITION && (text.peek() == '\'' || text.peek() == '"')) {
            return new Literal(Literal.Kind.TEXT, text.quoted());
        }
        if (text.isAtNumber()) {
            return number(start);
        }
        if (text.isAtWord()) {
            String word = text.word();
            return text.peek() == '(' ? call(word, start) : name(word, start);
        }
        throw expectedOperand(start);
    }

    private <T> T closed(T inner, int opening) {
        if (!text.skip(')')) {
            throw text.error(
                    text.place(), "expected an operator, or ')' for the '(' at column " + text.column(opening));
        }
        return inner;
    }

    private Expression column(int start) {
        String name = text.word();
        if (name.isEmpty() || !text.skip('}')) {
            throw text.error(start, "expected a column's name of letters, digits and _ between the braces");
        }
        requireFamily("a column", start);
        return new Expression.Column(name);
    }

    private Expression number(int start) {
        String digits = text.number();
        if (use == Use.CONDITION) {
            if (digits.length() > LONGEST_LITERAL
                    || LONG_EXPONENT.matcher(digits).find()) {
                throw text.error(
                        start,
                        "a number has at most " + LONGEST_LITERAL + " characters, and its exponent three digits");
            }
            return new Literal(Literal.Kind.NUMBER, digits);
        }
        double value = Double.parseDouble(digits);
        if (Double.isInfinite(value)) {
            throw text.error(start, "this number is too large");
        }
        return new Expression.Constant(value);
    }

    private Expression name(String word, int start) {
        if (use != Use.CONDITION) {
            return word.equals("pi") ? new Expression.Constant(Math.PI) : new Expression.Item(word);
        }
        String lower = word.toLowerCase(Locale.ROOT);
        if (KEYWORDS.contains(lower)) {
            throw expectedOperand(start);
        }
        return lower.equals("true") || lower.equals("false")
                ? new Literal(Literal.Kind.FLAG, lower)
                : new Expression.Item(word);
    }

    private Expression call(String name, int start) {
        int opening = text.place();
        text.skip('(');
        List<Expression> arguments = new ArrayList<>();
        for (boolean more = text.peek() != ')'; more; more = text.skip(',')) {
            Expression argument = formula();
            boolean isTest = arguments.isEmpty() && (name.equals("if") || name.equals("not"));
            arguments.add(isTest ? test(argument, text.place()) : argument);
        }
        closed(arguments, opening);
        if (name.equals("default")
                && use != Use.PRINTED
                && !arguments.isEmpty()
                && !(arguments.get(0) instanceof Expression.Item)) {
            throw text.error(start, "the first argument of default must be an item or a definition");
        }
        Expression call;
        try {
            call = Functions.call(name, List.copyOf(arguments));
        } catch (BadInputException wrong) {
            throw text.error(start, String.valueOf(wrong.getMessage()));
        }
        if (call instanceof Expression.Aggregate) {
            requireFamily("an aggregate over rows", start);
        }
        return call;
    }

    private void requireFamily(String what, int start) {
        if (use == Use.QUERY || use == Use.CONDITION) {
            throw text.error(start, "this is " + what + ", which only a query with 'from' has");
        }
    }

    private BadInputException expectedOperand(int start) {
        return text.error(
                start,
                use == Use.CONDITION
                        ? "expected count, a field, a number or quoted text"
                        : "expected a number, an item or '('");
    }
}
