package io.polyband.config.yaml;

import io.polyband.input.Excerpt;
import org.jspecify.annotations.Nullable;

/**
 * The way from the root to a value, such as {@code queries[3].bound}. It is spelled out only for an error.
 *
 * @param key null for a list's element, which has an {@code index} instead
 */
record KeyPath(@Nullable KeyPath parent, @Nullable String key, int index) {
    static final KeyPath ROOT = new KeyPath(null, null, 0);

    KeyPath toKey(String name) {
        return new KeyPath(this, name, 0);
    }

    KeyPath toElement(int position) {
        return new KeyPath(this, null, position);
    }

    /** Empty for the root. */
    String text() {
        if (parent == null) {
            return "";
        }
        String before = parent.text();
        return key == null ? before + "[" + index + "]" : before + (before.isEmpty() ? "" : ".") + Excerpt.of(key);
    }
}
