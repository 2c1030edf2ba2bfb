package io.polyband.trace;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Pieces of the messages about a file. */
final class Words {
    private static final int LONGEST_QUOTE = 40;
    private static final int LONGEST_LIST = 6;

    private Words() {}

    /** A cell in quotes: shortened, and without characters that a terminal would act on. */
    static String quote(String cell) {
        String shown = cell.length() > LONGEST_QUOTE ? cell.substring(0, LONGEST_QUOTE) + "..." : cell;
        return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** The first few names. */
    static String list(Collection<String> names) {
        String first = names.stream().limit(LONGEST_LIST).map(Words::quote).collect(Collectors.joining(", "));
        return names.size() > LONGEST_LIST ? first + " and " + (names.size() - LONGEST_LIST) + " more" : first;
    }
}
