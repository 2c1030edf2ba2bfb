package io.polyband.config.yaml;

import io.polyband.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Applies one {@code --set a.b=c} to a document before it is read, so the value passes the same checks as the file.
 * The nodes on the path are copied, because an alias may share them with another place.
 */
final class Overrides {
    private static final String MADE_HERE = "override";

    private final String path;
    private final String text;
    private final Set<String> openSections;

    private Overrides(String path, String text, Set<String> openSections) {
        this.path = path;
        this.text = text;
        this.openSections = openSections;
    }

    static Node apply(Node root, String assignment, Set<String> openSections) {
        int equals = assignment.indexOf('=');
        String path = equals < 0 ? "" : assignment.substring(0, equals).strip();
        if (path.isEmpty() || path.startsWith(".") || path.endsWith(".") || path.contains("..")) {
            throw new BadInputException("--set takes KEY=VALUE, such as --set bands.policy=exact");
        }
        String dotted = path.replaceAll("\\[(\\d+)]", ".$1");
        if (dotted.chars().filter(c -> c == '.').count() > Limits.MAX_DEPTH) {
            throw new BadInputException("--set takes a path of at most " + Limits.MAX_DEPTH + " keys");
        }
        return new Overrides(dotted, assignment.substring(equals + 1), openSections).set(root, 0);
    }

    static boolean made(Node node) {
        return node.getProperty(MADE_HERE) != null;
    }

    /** The node with the value put at the part of the path that starts at {@code from}. */
    private Node set(Node node, int from) {
        if (node instanceof SequenceNode list) {
            return setElement(list, from);
        }
        String parent = path.substring(0, Math.max(0, from - 1));
        if (node instanceof ScalarNode && !Nodes.isNull(node)) {
            throw error("'" + parent + "' holds a single value, so it has no keys");
        }
        boolean open = openSections.contains(parent);
        int dot = open ? -1 : path.indexOf('.', from);
        String key = path.substring(from, dot < 0 ? path.length() : dot);
        MappingNode empty = Nodes.emptyAt(node.getStartMark());
        MappingNode copy = node instanceof MappingNode ? empty : mark(empty);
        List<NodeTuple> entries = copy.getValue();
        if (node instanceof MappingNode mapping) {
            entries.addAll(mapping.getValue());
            copy.setProperty(MADE_HERE, node.getProperty(MADE_HERE));
        }
        int index = indexOf(entries, key);
        Node old = index < 0 ? Nodes.nothing() : entries.get(index).getValueNode();
        NodeTuple entry = new NodeTuple(mark(Nodes.text(key)), dot < 0 ? value(open) : set(old, dot + 1));
        if (index >= 0) {
            entries.set(index, new NodeTuple(entries.get(index).getKeyNode(), entry.getValueNode()));
        } else {
            // Among patterns the first match wins, and an override is meant to win.
            entries.add(open ? 0 : entries.size(), entry);
        }
        return copy;
    }

    /** An element is named by its id, which may have dots, or else by its position from 0. */
    private Node setElement(SequenceNode list, int from) {
        String rest = path.substring(from) + ".";
        List<Node> elements = new ArrayList<>(list.getValue());
        int index = -1;
        String name = "";
        for (int i = 0; i < elements.size(); i++) {
            String id = idOf(elements.get(i));
            if (id.length() > name.length() && rest.startsWith(id + ".")) {
                index = i;
                name = id;
            }
        }
        if (index < 0) {
            name = rest.substring(0, rest.indexOf('.'));
            index = name.matches("\\d{1,9}") ? Integer.parseInt(name) : -1;
        }
        if (index < 0 || index >= elements.size()) {
            throw error("the list has no element with the id or position '" + name + "'");
        }
        int next = from + name.length() + 1;
        elements.set(index, next > path.length() ? value(false) : set(elements.get(index), next));
        return Nodes.listAt(list.getStartMark(), elements);
    }

    /** Text is taken as it is, so that it needs no YAML quoting on top of the shell's. */
    private Node value(boolean alwaysText) {
        if (!alwaysText && (text.startsWith("{") || text.startsWith("["))) {
            return mark(Document.compose(text, "--set " + path, String::length));
        }
        return mark(text.isEmpty() && !alwaysText ? Nodes.nothing() : Nodes.text(text));
    }

    private static <N extends Node> N mark(N node) {
        if (node.setProperty(MADE_HERE, true) != null) {
            return node;
        }
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(Overrides::mark);
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                mark(entry.getKeyNode());
                mark(entry.getValueNode());
            }
        }
        return node;
    }

    private static String idOf(Node element) {
        if (element instanceof MappingNode mapping) {
            int index = indexOf(mapping.getValue(), "id");
            if (index >= 0 && mapping.getValue().get(index).getValueNode() instanceof ScalarNode id) {
                return id.getValue();
            }
        }
        return "";
    }

    private static int indexOf(List<NodeTuple> entries, String key) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).getKeyNode() instanceof ScalarNode name
                    && name.getValue().equals(key)) {
                return i;
            }
        }
        return -1;
    }

    private BadInputException error(String reason) {
        return new BadInputException(reason).at("--set " + path);
    }
}
