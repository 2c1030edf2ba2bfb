package io.polyband.config.yaml;

import io.polyband.input.BadInputException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Measures one YAML document, and refuses it as soon as it is too large. Memory goes by what is written. Whoever reads
 * the document pays for an alias wherever it stands, so it is also measured with every alias written out.
 */
final class Limits {
    static final int MAX_DEPTH = 100;

    private static final int MAX_WRITTEN = 2_500_000;
    private static final int MAX_EXPANDED = 5_000_000;
    private static final int MAX_CHARACTERS = 32 << 20;
    private static final int MAX_KEYS = 400_000;
    private static final int MAX_PATH = 2_000;
    private static final String WRITTEN_OUT = " once its aliases and variables are written out";

    private final String file;
    private final ToLongFunction<String> expandedLength;
    private int written;
    private long merged;
    private int expanded;
    private long characters;

    /** {@code expandedLength} gives a text's length with its variables filled in. */
    Limits(String file, ToLongFunction<String> expandedLength) {
        this.file = file;
        this.expandedLength = expandedLength;
    }

    /** Counts a key, value, list, mapping, anchor or alias. */
    void countWritten(int depth, Optional<Mark> place) {
        requireShallow(depth, place);
        if (++written > MAX_WRITTEN) {
            throw tooMany(MAX_WRITTEN, "keys and values", place);
        }
    }

    /** Counts a mapping that is merged into another, whether or not its entries are taken. */
    void countMerged(int entries, Optional<Mark> place) {
        merged += 1 + 2L * entries;
        if (merged > MAX_EXPANDED) {
            throw tooMany(MAX_EXPANDED, "keys and values" + WRITTEN_OUT, place);
        }
    }

    /** Walks the finished document through its aliases, no further than the limits. */
    void checkExpanded(Node root) {
        walk(root, 0, 0);
    }

    BadInputException error(String reason, Optional<Mark> place) {
        return new BadInputException(reason)
                .at(place.map(mark -> file + ":" + (mark.getLine() + 1)).orElse(file));
    }

    private void walk(Node node, int depth, int pathLength) {
        Optional<Mark> place = node.getStartMark();
        requireShallow(depth, place);
        if (++expanded > MAX_EXPANDED) {
            throw tooMany(MAX_EXPANDED, "keys and values" + WRITTEN_OUT, place);
        }
        if (node instanceof ScalarNode scalar) {
            characters += expandedLength.applyAsLong(scalar.getValue());
            if (characters > MAX_CHARACTERS) {
                throw tooMany(MAX_CHARACTERS, "characters" + WRITTEN_OUT, place);
            }
        } else if (node instanceof SequenceNode list) {
            list.getValue().forEach(element -> walk(element, depth + 1, pathLength));
        } else if (node instanceof MappingNode mapping) {
            if (mapping.getValue().size() > MAX_KEYS) {
                throw tooMany(MAX_KEYS, "keys in one mapping", place);
            }
            for (NodeTuple entry : mapping.getValue()) {
                Node key = entry.getKeyNode();
                int longer = pathLength
                        + (key instanceof ScalarNode name ? name.getValue().length() : 0);
                if (longer > MAX_PATH) {
                    throw tooMany(MAX_PATH, "characters in the keys that lead to one value", key.getStartMark());
                }
                walk(key, depth + 1, pathLength);
                walk(entry.getValueNode(), depth + 1, longer);
            }
        }
    }

    private void requireShallow(int depth, Optional<Mark> place) {
        if (depth > MAX_DEPTH) {
            throw error("lists and mappings are nested too deeply; the limit is " + MAX_DEPTH + " levels", place);
        }
    }

    private BadInputException tooMany(int limit, String what, Optional<Mark> place) {
        return error(String.format(Locale.ROOT, "a configuration may have at most %,d %s", limit, what), place);
    }
}
