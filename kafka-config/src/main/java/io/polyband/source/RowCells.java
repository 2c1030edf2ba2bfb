package io.polyband.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns the JSON of a row into cells, which are text. Null is an empty cell, and nested names are joined with dots. */
final class RowCells {
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    private static final int LONGEST_PLAIN = 100;

    private RowCells() {}

    /**
     * The cells of a row.
     *
     * @param schema Kafka Connect's for the row, or a missing node
     * @param decimals the scales of Base64 decimals that have no schema
     */
    static Map<String, String> of(JsonNode row, JsonNode schema, Map<String, Integer> decimals) {
        Map<String, Integer> scales = new HashMap<>(decimals);
        for (JsonNode field : schema.path("fields")) {
            if (DECIMAL.equals(field.path("name").textValue())) {
                scales.put(
                        field.path("field").asText(),
                        field.path("parameters").path("scale").asInt());
            }
        }
        Map<String, String> cells = new LinkedHashMap<>();
        add("", row, scales, cells);
        return cells;
    }

    /** The schema of one field of a record with a schema. */
    static JsonNode schemaOf(JsonNode schema, String field) {
        return schema.path("fields")
                .valueStream()
                .filter(each -> field.equals(each.path("field").textValue()))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    private static void add(String prefix, JsonNode object, Map<String, Integer> scales, Map<String, String> cells) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            String name = prefix + field.getKey();
            JsonNode value = field.getValue();
            Integer scale = scales.get(name);
            if (value.size() == 2
                    && value.path("scale").isInt()
                    && value.path("value").isTextual()) {
                cells.put(
                        name,
                        decimal(
                                value.path("value").asText(),
                                value.path("scale").asInt()));
            } else if (value.isObject()) {
                add(name + ".", value, scales, cells);
            } else if (scale != null && value.isTextual()) {
                cells.put(name, decimal(value.asText(), scale));
            } else {
                cells.put(
                        name,
                        value.isNull()
                                ? ""
                                : value.isBigDecimal()
                                        ? text(value.decimalValue())
                                        : value.isArray() ? value.toString() : value.asText());
            }
        }
    }

    /** What is no Base64 stays as it is: with another setting, Debezium writes the number as text. */
    private static String decimal(String base64, int scale) {
        try {
            return text(new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), scale));
        } catch (IllegalArgumentException e) {
            return base64;
        }
    }

    private static String text(BigDecimal number) {
        return Math.abs((long) number.scale()) < LONGEST_PLAIN ? number.toPlainString() : number.toString();
    }
}
