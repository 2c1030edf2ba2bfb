package io.polyband.expression;

/**
 * What a node of a formula does: its value here, its interval in {@link Enclosure}, and its slope in {@link Slopes}.
 * None of those switches has a default. An operation with one operand takes it as the right one.
 */
public enum Operation {
    ITEM("", 0),
    CONSTANT("", 0),
    ADD("+", 2),
    SUBTRACT("-", 2),
    MULTIPLY("*", 2),
    DIVIDE("/", 2),
    NEGATE("-", 1),
    POWER("^", 2),
    /** A power whose exponent is one of the formula's numbers, which takes the place of the left operand. */
    FIXED_POWER("^", 1),
    ABS("abs", 1),
    EXP("exp", 1),
    LN("ln", 1),
    LOG10("log10", 1),
    SIN("sin", 1),
    COS("cos", 1),
    TAN("tan", 1),
    ASIN("asin", 1),
    ACOS("acos", 1),
    ATAN("atan", 1),
    NCDF("ncdf", 1),
    ATAN2("atan2", 2),
    HYPOT("hypot", 2),
    MIN("min", 2),
    MAX("max", 2),
    DEFAULT("default", 2),
    LESS("<", 2),
    AT_MOST("<=", 2),
    EQUAL("=", 2),
    AND("and", 2),
    OR("or", 2),
    NOT("not", 1),
    /** Its left operand is the test, and its right one the {@link #BRANCHES}. */
    IF("if", 2),
    /** Holds the two branches of an {@link #IF}, and has no value of its own. */
    BRANCHES("", 2);

    private final String spelling;
    private final int operands;

    Operation(String spelling, int operands) {
        this.spelling = spelling;
        this.operands = operands;
    }

    String spelling() {
        return spelling;
    }

    /** How many children its node has. */
    int operands() {
        return operands;
    }

    public boolean isTest() {
        return this == LESS || this == AT_MOST || this == EQUAL || this == AND || this == OR || this == NOT;
    }

    /** Whether it passes on one operand and ignores another, so that not all its items matter at all times. */
    public boolean chooses() {
        return this == MIN || this == MAX || this == DEFAULT || this == IF || isTest();
    }

    /** The value, or NaN where it is undefined or overflows. The caller gives {@link #IF} the branch that is taken. */
    double value(double left, double right) {
        double value = switch (this) {
            case ITEM, CONSTANT, BRANCHES -> right;
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case NEGATE -> -right;
            case POWER -> Intervals.power(left, right);
            case FIXED_POWER -> Intervals.power(right, left);
            case ABS -> Math.abs(right);
            case EXP -> Math.exp(right);
            case LN -> Math.log(right);
            case LOG10 -> Math.log10(right);
            case SIN -> Math.sin(right);
            case COS -> Math.cos(right);
            case TAN -> Math.tan(right);
            case ASIN -> Math.asin(right);
            case ACOS -> Math.acos(right);
            case ATAN -> Math.atan(right);
            case NCDF -> Normal.distribution(right);
            case ATAN2 -> Math.atan2(left, right);
            case HYPOT -> Math.hypot(left, right);
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case DEFAULT -> Double.isNaN(left) ? right : left;
            case LESS -> verdict(left < right, left, right);
            case AT_MOST -> verdict(left <= right, left, right);
            case EQUAL -> verdict(left == right, left, right);
            case AND -> Math.min(left, right);
            case OR -> Math.max(left, right);
            case NOT -> 1 - right;
            case IF -> Double.isNaN(left) ? left : right;
        };
        return Double.isFinite(value) ? value : Double.NaN;
    }

    private static double verdict(boolean holds, double left, double right) {
        return Double.isNaN(left) || Double.isNaN(right) ? Double.NaN : holds ? 1 : 0;
    }
}
