package io.polyband.view.where;

import io.polyband.view.field.Value;
import io.polyband.view.where.Condition.Comparison;
import io.polyband.view.where.Condition.Operand;
import io.polyband.view.where.Condition.Relation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recursive descent over {@code or}, {@code and}, {@code not} and comparisons, in rising precedence. */
final class WhereParser {
    private static final int MAX_DEPTH = 64;

    /** Exact arithmetic on a number costs the square of its length. */
    private static final int LONGEST_NUMBER = 1_000;

    private static final int LONGEST_QUOTE = 200;
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_.]*");
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,3})?(?![\\w.])");
    private static final Pattern RELATION = Pattern.compile("<=|>=|==|!=|<>|<|>|=");
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "null");

    private final String text;
    private final List<Comparison> comparisons = new ArrayList<>();
    private int position;
    private int depth;

    WhereParser(String text) {
        this.text = text;
    }

    Condition parse() {
        Condition condition = anyOf();
        if (skipSpace() < text.length()) {
            throw error("expected 'and', 'or' or the end");
        }
        return condition;
    }

    List<Comparison> comparisons() {
        return comparisons;
    }

    private Condition anyOf() {
        return chain("or", Verdict.YES, () -> chain("and", Verdict.NO, this::term));
    }

    private Condition chain(String keyword, Verdict decisive, Supplier<Condition> part) {
        List<Condition> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (takeWord(keyword));
        return parts.size() == 1 ? parts.get(0) : new Condition.Chain(parts, decisive);
    }

    private Condition term() {
        if (++depth > MAX_DEPTH) {
            throw error("nested more than " + MAX_DEPTH + " deep");
        }
        Condition term;
        if (takeWord("not")) {
            term = new Condition.Not(term());
        } else if (take('(')) {
            term = anyOf();
            if (!take(')')) {
                throw error("expected ')'");
            }
        } else {
            term = comparison();
        }
        depth--;
        return term;
    }

    private Comparison comparison() {
        Operand left = operand();
        String sign = peek(RELATION);
        if (sign == null) {
            throw error("expected one of < <= > >= = !=");
        }
        position += sign.length();
        Relation relation = sign.equals("!=")
                ? new Relation(true, false, true)
                : new Relation(sign.contains("<"), sign.contains("="), sign.contains(">"));
        Comparison comparison = new Comparison(left, relation, operand());
        comparisons.add(comparison);
        return comparison;
    }

    private Operand operand() {
        if (take('`')) {
            return new Condition.Name(quoted('`'));
        }
        if (take('\'') || take('"')) {
            return new Condition.Literal(new Value.Text(quoted(text.charAt(position - 1))));
        }
        if (takeWord("true")) {
            return new Condition.Literal(new Value.Flag(true));
        }
        if (takeWord("false")) {
            return new Condition.Literal(new Value.Flag(false));
        }
        String number = peek(NUMBER);
        if (number != null) {
            if (number.length() > LONGEST_NUMBER) {
                throw error("a number has at most " + LONGEST_NUMBER + " characters");
            }
            position += number.length();
            return new Condition.Literal(new Value.Numeric(new BigDecimal(number)));
        }
        String word = peek(WORD);
        if (word == null || KEYWORDS.contains(word.toLowerCase(Locale.ROOT))) {
            throw error("expected count, a field, a number or quoted text");
        }
        position += word.length();
        return new Condition.Name(word);
    }

    /** Reads up to the closing quote; a doubled quote stands for itself. */
    private String quoted(char quote) {
        StringBuilder content = new StringBuilder();
        for (int i = position; i < text.length(); i++) {
            if (text.charAt(i) == quote && (++i == text.length() || text.charAt(i) != quote)) {
                position = i;
                return content.toString();
            }
            content.append(text.charAt(i));
        }
        position--;
        throw error("this quote is never closed");
    }

    private boolean takeWord(String keyword) {
        boolean found = keyword.equalsIgnoreCase(peek(WORD));
        position += found ? keyword.length() : 0;
        return found;
    }

    private boolean take(char expected) {
        boolean found = skipSpace() < text.length() && text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private @Nullable String peek(Pattern token) {
        Matcher matcher = token.matcher(text).region(skipSpace(), text.length());
        return matcher.lookingAt() ? matcher.group() : null;
    }

    private int skipSpace() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        return position;
    }

    private IllegalArgumentException error(String problem) {
        String quoted = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return new IllegalArgumentException("where: " + problem + " at column " + (position + 1) + " of: " + quoted);
    }
}
