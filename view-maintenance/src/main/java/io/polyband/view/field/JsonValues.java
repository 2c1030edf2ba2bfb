package io.polyband.view.field;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads fields from JSON, with numbers kept exactly. */
public final class JsonValues {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonValues() {}

    /** Nothing if it is not JSON, and a missing node if it is empty. */
    public static Optional<JsonNode> parse(byte[] text) {
        try {
            return Optional.of(JSON.readTree(text));
        } catch (IOException | NumberFormatException mayQuoteTheText) {
            return Optional.empty();
        }
    }

    /** A missing node is null. */
    public static Value valueOf(JsonNode node) {
        return switch (node.getNodeType()) {
            case NUMBER -> new Value.Numeric(node.decimalValue());
            case STRING -> new Value.Text(node.textValue());
            case BOOLEAN -> new Value.Flag(node.booleanValue());
            case ARRAY, OBJECT -> new Value.Json(sorted(node).toString());
            default -> new Value.Null();
        };
    }

    /** A service may give an object's members in any order, which is no change. */
    private static JsonNode sorted(JsonNode node) {
        if (node.isObject()) {
            Map<String, JsonNode> members = new TreeMap<>();
            node.properties().forEach(member -> members.put(member.getKey(), sorted(member.getValue())));
            return JSON.createObjectNode().setAll(members);
        }
        return node.isArray()
                ? JSON.createArrayNode()
                        .addAll(node.valueStream().map(JsonValues::sorted).toList())
                : node;
    }

    public static JsonNode nodeOf(Value value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof Value.Numeric numeric) {
            return DecimalNode.valueOf(numeric.exact());
        } else if (value instanceof Value.Text text) {
            return nodes.textNode(text.text());
        } else if (value instanceof Value.Json json) {
            return nodes.rawValueNode(new RawValue(json.text()));
        }
        return value instanceof Value.Flag flag ? nodes.booleanNode(flag.set()) : nodes.nullNode();
    }
}
