package io.polyband.expression;

import io.polyband.input.BadInputException;

/** The words, numbers and signs of a formula, and the wording of an error at a place in it. */
final class Scanner {
    static final char END = '\0';

    private static final int EXCERPT = 20;

    private final String text;
    private int at;

    Scanner(String text) {
        this.text = text;
    }

    /** Moves past blanks and returns the next character. */
    char peek() {
        while (Character.isWhitespace(charAt(at)) || Character.isSpaceChar(charAt(at))) {
            at++;
        }
        return charAt(at);
    }

    /** Where the next token begins. */
    int place() {
        peek();
        return at;
    }

    void backTo(int place) {
        at = place;
    }

    boolean isAtEnd() {
        return place() == text.length();
    }

    boolean skip(char sign) {
        boolean found = peek() == sign;
        at += found ? 1 : 0;
        return found;
    }

    boolean skip(String sign) {
        boolean found = text.startsWith(sign, place());
        at += found ? sign.length() : 0;
        return found;
    }

    /** Moves past a whole word, in any case. */
    boolean skipWord(String word) {
        boolean found = text.regionMatches(true, place(), word, 0, word.length()) && !isInWord(at + word.length());
        at += found ? word.length() : 0;
        return found;
    }

    boolean isAtNumber() {
        return isDigit(peek()) || (peek() == '.' && isDigit(charAt(at + 1)));
    }

    boolean isAtWord() {
        return !isAtEnd() && (Character.isLetter(text.codePointAt(at)) || peek() == '_');
    }

    String number() {
        int start = place();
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
        return text.substring(start, at);
    }

    String word() {
        int start = place();
        while (isInWord(at)) {
            at += Character.charCount(text.codePointAt(at));
        }
        return text.substring(start, at);
    }

    /** Reads from the quote that comes next to the one that closes it. A doubled quote stands for itself. */
    String quoted() {
        char quote = peek();
        StringBuilder content = new StringBuilder();
        for (int index = at + 1; index < text.length(); index++) {
            if (text.charAt(index) == quote && charAt(++index) != quote) {
                at = index;
                return content.toString();
            }
            content.append(text.charAt(index));
        }
        throw error(at, "this " + (quote == '`' ? "backtick" : "quote") + " is never closed");
    }

    int column(int place) {
        return text.codePointCount(0, place) + 1;
    }

    BadInputException error(int place, String problem) {
        String rest = text.substring(place, Math.min(text.length(), place + EXCERPT));
        String where = rest.isEmpty() ? "the end" : "'" + rest.replaceAll("\\p{Cntrl}", " ") + "'";
        return new BadInputException("column " + column(place) + ", at " + where + ": " + problem);
    }

    private boolean isInWord(int index) {
        int next = index < text.length() ? text.codePointAt(index) : END;
        return Character.isLetter(next) || isDigit(next) || next == '_' || next == '.';
    }

    private void skipDigits() {
        while (isDigit(charAt(at))) {
            at++;
        }
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : END;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
