package io.polyband.input;

import java.util.regex.Pattern;

/** Reads the numbers of queries and settings, in time linear in their length. */
public final class Decimal {
    private static final Pattern SYNTAX = Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Decimal() {}

    /** The nearest double, which may be infinite; or NaN if the text is not a number such as 12, -.5 or 1e-3. */
    public static double parse(String text) {
        String number = text.strip();
        return SYNTAX.matcher(number).matches() ? Double.parseDouble(number) : Double.NaN;
    }
}
