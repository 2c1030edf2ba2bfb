package io.polyband.input;

/** Keeps a message short, however long the input that it quotes. */
public final class Excerpt {
    private static final int LONGEST = 60;

    private Excerpt() {}

    /** The text, or its start if it is too long for a line. */
    public static String of(String text) {
        return of(text, LONGEST);
    }

    /** The text, or at most its first {@code longest} characters and three dots. */
    public static String of(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(longest - 1)) ? longest - 1 : longest) + "...";
    }
}
