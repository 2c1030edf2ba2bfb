package io.polyband.config.yaml;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a document came from, which decides how it is read.
 *
 * @param file the name to give in errors, or null for a record from a topic
 * @param environment null for a record from a topic, which must not be able to read the job's environment
 */
record Origin(@Nullable String file, @Nullable Map<String, String> environment) {
    static final Origin RECORD = new Origin(null, null);

    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern USE = Pattern.compile("\\$\\{(\\w++)}");

    /** A record may come from a later version, so its unknown fields are no error. */
    boolean skipsUnknownKeys() {
        return file == null;
    }

    /** Replaces each variable by its value, which is not searched for variables in turn. */
    String expand(String text) {
        if (environment == null || !text.contains("${")) {
            return text;
        }
        StringBuilder expanded = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            if (text.startsWith("$${", at)) {
                expanded.append("${");
                at += 3;
            } else if (text.startsWith("${", at)) {
                int end = text.indexOf('}', at);
                expanded.append(valueOf(end < 0 ? "" : text.substring(at + 2, end), environment));
                at = end + 1;
            } else {
                expanded.append(text.charAt(at++));
            }
        }
        return expanded.toString();
    }

    /** No less than the length of the {@linkplain #expand expanded} text, which it does not build. */
    long expandedLength(String text) {
        long length = text.length();
        if (environment != null && text.contains("${")) {
            for (Matcher use = USE.matcher(text); use.find(); ) {
                length += environment.getOrDefault(use.group(1), "").length();
            }
        }
        return length;
    }

    private static String valueOf(String name, Map<String, String> environment) {
        if (!VARIABLE.matcher(name).matches()) {
            throw new BadInputException(
                    "expected ${NAME} with the name of an environment variable; write $${ for the text ${");
        }
        String value = environment.get(name);
        if (value == null || value.isEmpty()) {
            throw new BadInputException(
                    "the environment variable " + Excerpt.of(name) + (value == null ? " is not set" : " is empty"));
        }
        return value;
    }

    @Override
    public String toString() {
        return String.valueOf(file);
    }
}
