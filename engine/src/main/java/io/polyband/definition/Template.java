package io.polyband.definition;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name with placeholders, such as <code>{pump}.volts</code>. A placeholder matches one or more characters, up to the
 * character that follows it, so matching never backtracks. Braces around anything but a word are text. Immutable.
 */
public final class Template {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\p{L}\\p{N}_]++)}");

    private final String text;

    /** The text before, between and after the placeholders. */
    private final List<String> literals = new ArrayList<>(2);

    private final List<String> placeholders = new ArrayList<>(1);

    public Template(String text) {
        this.text = text;
        int end = 0;
        for (Matcher found = PLACEHOLDER.matcher(text); found.find(); end = found.end()) {
            literals.add(text.substring(end, found.start()));
            placeholders.add(found.group(1));
        }
        literals.add(text.substring(end));
    }

    public String text() {
        return text;
    }

    /** The distinct placeholders, from left to right. */
    public List<String> placeholders() {
        return placeholders.stream().distinct().toList();
    }

    public boolean isFixed() {
        return placeholders.isEmpty();
    }

    /** Refuses a template that can be filled, but not matched. */
    public Template requireMatchable() {
        if (literals.size() > 2 && literals.subList(1, literals.size() - 1).contains("")) {
            throw new BadInputException("in '" + Excerpt.of(text)
                    + "' nothing tells where one placeholder ends and the next begins; put a character between them");
        }
        return this;
    }

    /** The name with these values. They stay text, even if they have braces. */
    public String fill(UnaryOperator<String> values) {
        if (isFixed()) {
            return text;
        }
        StringBuilder name = new StringBuilder(literals.get(0));
        for (int index = 0; index < placeholders.size(); index++) {
            name.append(values.apply(placeholders.get(index))).append(literals.get(index + 1));
        }
        return name.toString();
    }

    /** The values that fill it to this name, or null if there are none. */
    public @Nullable Map<String, String> match(String name) {
        if (!name.startsWith(literals.get(0)) || !name.endsWith(literals.get(placeholders.size()))) {
            return null;
        }
        Map<String, String> values = new HashMap<>(2);
        int at = literals.get(0).length();
        for (int index = 0; index < placeholders.size(); index++) {
            String next = literals.get(index + 1);
            String known = values.get(placeholders.get(index));
            int end = known != null
                    ? at + known.length()
                    : next.isEmpty() ? name.length() : name.indexOf(next.codePointAt(0), at);
            if (end <= at || !name.startsWith(next, end) || (known != null && !name.startsWith(known, at))) {
                return null;
            }
            values.put(placeholders.get(index), name.substring(at, end));
            at = end + next.length();
        }
        return at == name.length() ? values : null;
    }

    /** Whether some name may fit both. It can say so wrongly, but never the opposite. */
    boolean mayMeet(Template other) {
        if (isFixed() || other.isFixed()) {
            Template fixed = isFixed() ? this : other;
            Template open = isFixed() ? other : this;
            return open.isFixed()
                    ? text.equals(other.text)
                    : fixed.text.startsWith(open.first()) && fixed.text.endsWith(open.last());
        }
        return (first().startsWith(other.first()) || other.first().startsWith(first()))
                && (last().endsWith(other.last()) || other.last().endsWith(last()));
    }

    private String first() {
        return literals.get(0);
    }

    private String last() {
        return literals.get(placeholders.size());
    }
}
