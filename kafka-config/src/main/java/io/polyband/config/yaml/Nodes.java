package io.polyband.config.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Makes nodes. The readers decide what type a value has, so tags mean nothing. */
final class Nodes {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private Nodes() {}

    static ScalarNode text(String text) {
        return new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED);
    }

    static ScalarNode nothing() {
        return new ScalarNode(Tag.NULL, "", ScalarStyle.PLAIN);
    }

    static MappingNode mapping(List<NodeTuple> entries) {
        return new MappingNode(Tag.MAP, entries, FlowStyle.AUTO);
    }

    static SequenceNode list(List<Node> elements) {
        return new SequenceNode(Tag.SEQ, elements, FlowStyle.AUTO);
    }

    static ScalarNode scalarAt(Optional<Mark> place, String text, ScalarStyle style) {
        return new ScalarNode(Tag.STR, true, text, style, place, Optional.empty());
    }

    /** A mapping to be filled. */
    static MappingNode emptyAt(Optional<Mark> place) {
        return new MappingNode(Tag.MAP, true, new ArrayList<>(), FlowStyle.AUTO, place, Optional.empty());
    }

    static SequenceNode listAt(Optional<Mark> place, List<Node> elements) {
        return new SequenceNode(Tag.SEQ, true, elements, FlowStyle.AUTO, place, Optional.empty());
    }

    static boolean isNull(Node node) {
        return node instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue());
    }
}
