package io.polyband.item;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the name that was probably meant: the same but for case and punctuation, one letter off, with two letters swapped, or with
 * an ending that was left out. Names that differ in a digit are different devices, and no slip. A search costs the length of the
 * name, however many there are. Not thread-safe.
 */
public final class NameIndex {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

    /** Among shorter names, one edit makes an unrelated name too often. */
    private static final int SHORTEST_EDITED = 3;

    private static final int LONGEST_EDITED = 64;

    private final NavigableMap<String, String> byPlainForm = new TreeMap<>();

    public void add(String name) {
        byPlainForm.putIfAbsent(plain(name), name);
    }

    public int size() {
        return byPlainForm.size();
    }

    /** A name other than this one. */
    public Optional<String> nearest(String typed) {
        String plain = plain(typed);
        boolean edits = plain.length() >= SHORTEST_EDITED && plain.length() <= LONGEST_EDITED;
        return Stream.concat(Stream.of(plain), edits ? slipsFor(plain).stream() : Stream.empty())
                .flatMap(form -> Stream.ofNullable(byPlainForm.get(form)))
                .filter(name -> !name.equals(typed))
                .findFirst();
    }

    private List<String> slipsFor(String plain) {
        List<String> swaps = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (int at = 0; at <= plain.length(); at++) {
            String head = plain.substring(0, at);
            boolean letter = at < plain.length() && !Character.isDigit(plain.charAt(at));
            if (letter && at + 1 < plain.length()) {
                swaps.add(head + plain.charAt(at + 1) + plain.charAt(at) + plain.substring(at + 2));
            }
            if (letter) {
                others.add(head + plain.substring(at + 1));
            }
            for (char other = 'a'; other <= 'z'; other++) {
                others.add(head + other + plain.substring(at));
                if (letter) {
                    others.add(head + other + plain.substring(at + 1));
                }
            }
        }
        swaps.addAll(others);
        String longer = byPlainForm.ceilingKey(plain + 'a');
        if (longer != null && longer.startsWith(plain)) {
            swaps.add(longer);
        }
        return swaps;
    }

    private static String plain(String name) {
        return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
