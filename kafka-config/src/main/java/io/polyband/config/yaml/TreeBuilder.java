package io.polyband.config.yaml;

import io.polyband.input.Excerpt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * Builds a document's nodes from the parser's events. Unlike the library's composer it stops at the {@link Limits},
 * keeps no more of a node's place than its line, and resolves each {@code <<} once, where it is written.
 */
final class TreeBuilder {
    private static final String MERGE_KEY = "<<";
    private static final int[] NO_TEXT = {};
    private static final int MOST_SHARED_KEYS = 1_000;

    private final Parser events;
    private final Limits limits;
    private final Map<Anchor, Node> anchors = new HashMap<>();
    private final Set<Node> unfinished = new HashSet<>();
    private final Map<String, String> sharedKeys = new HashMap<>();
    private Optional<Mark> line = Optional.empty();

    TreeBuilder(Parser events, Limits limits) {
        this.events = events;
        this.limits = limits;
    }

    /** The root of the only document. */
    Node build() {
        events.next();
        if (events.checkEvent(Event.ID.StreamEnd)) {
            return Nodes.nothing();
        }
        events.next();
        Node root = node(0, false);
        events.next();
        if (!events.checkEvent(Event.ID.StreamEnd)) {
            throw new ComposerException(
                    "a second document starts here", events.next().getStartMark());
        }
        return root;
    }

    private Node node(int depth, boolean isKey) {
        NodeEvent event = (NodeEvent) events.next();
        Optional<Mark> place = lineOf(event);
        limits.countWritten(depth, place);
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias(), place);
        }
        Node node;
        if (event instanceof ScalarEvent scalar) {
            node = Nodes.scalarAt(
                    place, isKey ? shared(scalar.getValue()) : scalar.getValue(), scalar.getScalarStyle());
        } else if (event.getEventId() == Event.ID.SequenceStart) {
            node = Nodes.listAt(place, new ArrayList<>());
        } else {
            node = Nodes.emptyAt(place);
        }
        event.getAnchor().ifPresent(anchor -> {
            limits.countWritten(depth, place);
            anchors.put(anchor, node);
        });
        if (!(node instanceof ScalarNode)) {
            fill(node, depth + 1);
        }
        return node;
    }

    private void fill(Node collection, int depth) {
        unfinished.add(collection);
        if (collection instanceof SequenceNode list) {
            while (!events.checkEvent(Event.ID.SequenceEnd)) {
                list.getValue().add(node(depth, false));
            }
        } else if (collection instanceof MappingNode mapping) {
            while (!events.checkEvent(Event.ID.MappingEnd)) {
                mapping.getValue().add(new NodeTuple(node(depth, true), node(depth, false)));
            }
            merge(mapping.getValue());
        }
        events.next();
        unfinished.remove(collection);
    }

    private Node aliased(Anchor anchor, Optional<Mark> place) {
        Node node = anchors.get(anchor);
        if (node == null) {
            // What looks like an alias may be a password that starts with a star, so it is not quoted.
            throw new ComposerException("found undefined alias", place);
        }
        if (unfinished.contains(node)) {
            String kind = node instanceof MappingNode ? "mapping" : "list";
            throw limits.error("an alias may not refer to the " + kind + " that holds it", place);
        }
        return node;
    }

    /** Replaces {@code <<} by the entries that it names, behind the mapping's own. The first with a key wins. */
    private void merge(List<NodeTuple> entries) {
        NodeTuple merge = null;
        for (NodeTuple entry : entries) {
            if (entry.getKeyNode() instanceof ScalarNode key && key.getValue().equals(MERGE_KEY)) {
                merge = entry;
            }
        }
        if (merge == null) {
            return;
        }
        Set<String> keys = new HashSet<>();
        entries.forEach(entry -> keyOnce(entry, keys));
        entries.remove(merge);
        Node merged = merge.getValueNode();
        Optional<Mark> place = merge.getKeyNode().getStartMark();
        for (Node defaults : merged instanceof SequenceNode list ? list.getValue() : List.of(merged)) {
            List<NodeTuple> offered = entriesOf(defaults, place);
            limits.countMerged(offered.size(), place);
            Set<String> offeredKeys = new HashSet<>();
            for (NodeTuple entry : offered) {
                if (keys.add(keyOnce(entry, offeredKeys))) {
                    entries.add(entry);
                }
            }
        }
    }

    private List<NodeTuple> entriesOf(Node defaults, Optional<Mark> place) {
        if (defaults instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        if (!Nodes.isNull(defaults)) {
            throw limits.error("'<<' takes keys with values ('key: value'), or a list of such mappings", place);
        }
        return List.of();
    }

    private String keyOnce(NodeTuple entry, Set<String> earlier) {
        Optional<Mark> place = entry.getKeyNode().getStartMark();
        if (!(entry.getKeyNode() instanceof ScalarNode key)) {
            throw limits.error(Mapping.KEY_MUST_BE_TEXT, place);
        }
        if (!earlier.add(key.getValue())) {
            throw limits.error("the key '" + Excerpt.of(key.getValue()) + "' is given twice", place);
        }
        return key.getValue();
    }

    /** A file of many queries repeats a few keys. */
    private String shared(String key) {
        return sharedKeys.size() < MOST_SHARED_KEYS
                ? sharedKeys.computeIfAbsent(key, first -> first)
                : sharedKeys.getOrDefault(key, key);
    }

    /** The parser's own marks hold on to the text, at four bytes a character. The nodes of a line share a bare one. */
    private Optional<Mark> lineOf(Event event) {
        int number = event.getStartMark().map(Mark::getLine).orElse(0);
        if (line.isEmpty() || line.get().getLine() != number) {
            line = Optional.of(new Mark("", 0, number, 0, NO_TEXT, 0));
        }
        return line;
    }
}
