package io.polyband.config.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.polyband.input.BadInputException;
import io.polyband.input.Decimal;
import io.polyband.input.Excerpt;
import io.polyband.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One value of a document. The reader says what type it expects, and YAML's own guesses play no part: {@code 007} and
 * {@code no} are text to whoever asks for text. Each method throws a {@link BadInputException} that names the value's
 * place when it does not fit. No message holds what came from the environment.
 */
public final class YamlValue {
    /** A reason may list what the user wrote, which can be of any length. */
    private static final int LONGEST_REASON = 1_500;

    private final Node node;
    private final KeyPath path;
    private final Origin origin;

    YamlValue(Node node, KeyPath path, Origin origin) {
        this.node = node;
        this.path = path;
        this.origin = origin;
    }

    /** The text, with environment variables filled in. */
    public String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw error("expected a single value, not " + kind()
                    + (isMapping() ? "; put text that starts with { in quotes" : ""));
        }
        return checked(() -> origin.expand(scalar.getValue()));
    }

    /** The text as read by a parser. Its error gets this place in front and the text as written behind. */
    public <T> T as(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (BadInputException e) {
            throw error(e.getMessage() + " (found " + quoted() + ")");
        }
    }

    /** A finite number. */
    public double number() {
        return as(text -> {
            double number = Decimal.parse(text);
            if (!Double.isFinite(number)) {
                throw new BadInputException("expected a number, such as 1500 or 0.25");
            }
            return number;
        });
    }

    /** A whole number from {@code min} to {@code max}, both included. */
    public int integer(int min, int max) {
        return as(text -> {
            double number = Decimal.parse(text);
            if (number != Math.rint(number) || number < min || number > max) {
                throw new BadInputException("expected a whole number from " + min + " to " + max);
            }
            return (int) number;
        });
    }

    /** A duration of zero or more. */
    public Duration duration() {
        return as(Durations::parse);
    }

    /** A duration above zero. */
    public Duration positiveDuration() {
        Duration duration = duration();
        if (duration.isZero()) {
            throw error("must be longer than 0");
        }
        return duration;
    }

    /** A constant of an enum, written in lower case with hyphens: {@code at-least-once} for AT_LEAST_ONCE. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        E[] constants = type.getEnumConstants();
        List<String> names = Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        return as(text -> {
            int index = names.indexOf(text.strip().toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new BadInputException("expected one of " + String.join(", ", names));
            }
            return constants[index];
        });
    }

    /** The elements of a list. */
    public List<YamlValue> list() {
        if (!(node instanceof SequenceNode sequence)) {
            throw error("expected a list, not " + kind() + "; start each element with '- '");
        }
        List<YamlValue> elements = new ArrayList<>(sequence.getValue().size());
        for (Node element : sequence.getValue()) {
            elements.add(new YamlValue(element, path.toElement(elements.size()), origin));
        }
        return elements;
    }

    /** The elements of a list that is not empty, or else this one value. */
    public List<YamlValue> oneOrMore() {
        List<YamlValue> values = isList() ? list() : List.of(this);
        if (values.isEmpty()) {
            throw error("the list is empty");
        }
        return values;
    }

    /** A JSON pointer (RFC 6901). The empty one stands for the whole record. */
    public String pointer() {
        return as(text -> {
            if (!text.isEmpty() && !text.startsWith("/")) {
                throw new BadInputException("expected a JSON pointer, such as /price or /data/0/price");
            }
            return text;
        });
    }

    /** The value as JSON. Only an unquoted number, {@code true}, {@code false} or null is not text. */
    public JsonNode json() {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (isList()) {
            return nodes.arrayNode().addAll(list().stream().map(YamlValue::json).toList());
        }
        if (isMapping()) {
            Mapping mapping = openMapping();
            ObjectNode object = nodes.objectNode();
            mapping.keys()
                    .forEach(key -> object.set(
                            key, mapping.get(key).map(YamlValue::json).orElse(nodes.nullNode())));
            return object;
        }
        if (isNull()) {
            return nodes.nullNode();
        }
        boolean literal = node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?");
        return literal ? nodes.rawValueNode(new RawValue(text())) : nodes.textNode(text());
    }

    /** A mapping that may have these keys and no others. */
    public Mapping mapping(String... knownKeys) {
        return openMapping().allowOnly(knownKeys);
    }

    /** A mapping whose keys are the user's to choose. */
    public Mapping openMapping() {
        if (!isMapping() && !isNull()) {
            throw error("expected keys with values ('key: value'), not " + kind());
        }
        return new Mapping(this);
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** Whether the value was given on the command line. */
    public boolean isOverride() {
        return Overrides.made(node);
    }

    /** Runs a constructor or check, and puts this place in front of its error. */
    public <T> T checked(Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInputException e) {
            throw error(e.getMessage());
        }
    }

    /** An error about this value, for the caller to throw. */
    public BadInputException error(String reason) {
        String way = path.text();
        BadInputException error =
                new BadInputException((way.isEmpty() ? "" : way + ": ") + Excerpt.of(reason, LONGEST_REASON));
        return place().isEmpty() ? error : error.at(place());
    }

    /** The file and line, such as {@code risk.yaml:12}. Empty in a record from a topic. */
    public String place() {
        String file = origin.file();
        if (isOverride()) {
            return "--set";
        }
        if (file == null) {
            return "";
        }
        return node.getStartMark()
                .map(mark -> file + ":" + (mark.getLine() + 1))
                .orElse(file);
    }

    boolean isNull() {
        return Nodes.isNull(node);
    }

    Node node() {
        return node;
    }

    Origin origin() {
        return origin;
    }

    /** Another node at this path, such as one of its keys. */
    YamlValue beside(Node other) {
        return new YamlValue(other, path, origin);
    }

    YamlValue child(String key, Node child) {
        return new YamlValue(child, path.toKey(key), origin);
    }

    private String kind() {
        return isList() ? "a list" : isMapping() ? "a mapping" : "a single value";
    }

    private String quoted() {
        return "'" + Excerpt.of(((ScalarNode) node).getValue()) + "'";
    }
}
