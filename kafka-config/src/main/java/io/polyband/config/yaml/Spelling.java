package io.polyband.config.yaml;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Compares a key that no reader knows with the known ones. */
final class Spelling {
    /** Among shorter words, one edit makes an unrelated word too often. */
    private static final int SHORTEST_EDITED = 4;

    private static final LevenshteinDistance ONE_EDIT = new LevenshteinDistance(1);

    private Spelling() {}

    /** The known key that is most like this one, however unlike that is. */
    static String nearest(String key, List<String> known) {
        String typed = key.toLowerCase(Locale.ROOT);
        LevenshteinDistance edits = LevenshteinDistance.getDefaultInstance();
        return Collections.min(
                known,
                Comparator.comparing((String name) -> typed.length() < 3 || !name.contains(typed))
                        .thenComparing(name -> edits.apply(typed, name)));
    }

    /** Whether a key is the known one but for its case and one wrong letter, two swapped letters, or a lost ending. */
    static boolean isSlipFor(String key, String known) {
        String typed = key.strip().toLowerCase(Locale.ROOT);
        if (known.length() < SHORTEST_EDITED) {
            return typed.equals(known);
        }
        return ONE_EDIT.apply(typed, known) >= 0
                || isSwap(typed, known)
                || (typed.length() >= SHORTEST_EDITED && known.startsWith(typed));
    }

    private static boolean isSwap(String typed, String known) {
        for (int at = 0; typed.length() == known.length() && at + 1 < known.length(); at++) {
            if (typed.charAt(at) != known.charAt(at)) {
                return typed.charAt(at) == known.charAt(at + 1)
                        && typed.charAt(at + 1) == known.charAt(at)
                        && typed.endsWith(known.substring(at + 2));
            }
        }
        return false;
    }
}
