package io.polyband.config.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** A parsed document, from which reading starts. */
public final class Document {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int LONGEST_PROBLEM = 200;

    /** The characters scanned at a time. A value that is longer is copied once for each window that it spans. */
    private static final int WINDOW = 1 << 21;

    private final Node root;
    private final Origin origin;

    private Document(Node root, Origin origin) {
        this.root = root;
        this.origin = origin;
    }

    /** Parses YAML whose values may name variables of the environment. {@code file} is the name to give in errors. */
    public static Document ofYaml(String text, String file, Map<String, String> environment) {
        Origin origin = new Origin(file, environment);
        return new Document(compose(text, file, origin::expandedLength), origin);
    }

    /** Parses a JSON record from a topic. It has no environment, and keys that no reader knows are skipped. */
    public static Document ofJson(byte[] record) {
        try (JsonParser parser = JSON.createParser(record)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new BadInputException("the record is not a JSON object");
            }
            Node root = nodeOf(parser);
            if (parser.nextToken() != null) {
                throw new BadInputException("the record goes on after its JSON object");
            }
            return new Document(root, Origin.RECORD);
        } catch (JsonProcessingException e) {
            throw new BadInputException("the record is not valid JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new BadInputException("the record is not text in UTF-8", e);
        }
    }

    /**
     * This document with one {@code a.b=c} applied.
     *
     * @param openSections the paths under which the whole rest of a path is one key, dots included
     */
    public Document with(String assignment, Set<String> openSections) {
        return new Document(Overrides.apply(root, assignment, openSections), origin);
    }

    public YamlValue root() {
        return new YamlValue(root, KeyPath.ROOT, origin);
    }

    static Node compose(String text, String file, ToLongFunction<String> expandedLength) {
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(text.length() + 2, WINDOW))
                .build();
        try {
            Limits limits = new Limits(file, expandedLength);
            Parser events = new ParserImpl(settings, new StreamReader(settings, leavingRoom(text)));
            Node root = new TreeBuilder(events, limits).build();
            limits.checkExpanded(root);
            return root;
        } catch (MarkedYamlEngineException e) {
            // The library's own message, and so the cause, quotes the line, which may hold a secret.
            throw syntaxError(e, text, file);
        } catch (ReaderException e) {
            long line = text.codePoints()
                            .takeWhile(c -> c != e.getCodePoint())
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw new BadInputException("YAML does not allow the character U+%04X".formatted(e.getCodePoint()))
                    .at(file + ":" + line);
        } catch (YamlEngineException e) {
            throw new BadInputException(
                            "not valid YAML: " + Excerpt.of(String.valueOf(e.getMessage()), LONGEST_PROBLEM))
                    .at(file);
        }
    }

    /** The scanner reads one more character after a high surrogate, and fails if its buffer is full by then. */
    private static Reader leavingRoom(String text) {
        return new StringReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, length > 1 ? length - 1 : length);
            }
        };
    }

    private static BadInputException syntaxError(MarkedYamlEngineException e, String text, String file) {
        int line = e.getProblemMark().map(Mark::getLine).orElse(0);
        String context = e.getContextMark()
                .filter(start -> e.getContext() != null && !e.getContext().isEmpty())
                .map(start -> " (" + e.getContext() + " from line " + (start.getLine() + 1) + ")")
                .orElse("");
        String written = text.lines().skip(line).findFirst().orElse("");
        String hint = "";
        if (written.stripLeading().length() < written.length() && written.matches(" *\t.*")) {
            hint = "; indent with spaces, not tabs";
        } else if (written.contains("`") || written.contains("${") || written.contains("*")) {
            hint = "; a value needs quotes if it starts with ` or *, or has ${...} inside {...} or [...]";
        }
        String problem = Excerpt.of(String.valueOf(e.getProblem()), LONGEST_PROBLEM);
        return new BadInputException("not valid YAML: " + problem + context + hint).at(file + ":" + (line + 1));
    }

    /** Numbers keep their spelling, so that the id 1e3 is the same in a record as in the file. */
    private static Node nodeOf(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            List<NodeTuple> entries = new ArrayList<>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                Node key = Nodes.text(parser.currentName());
                parser.nextToken();
                entries.add(new NodeTuple(key, nodeOf(parser)));
            }
            return Nodes.mapping(entries);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Node> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(nodeOf(parser));
            }
            return Nodes.list(elements);
        }
        return parser.hasToken(JsonToken.VALUE_NULL) ? Nodes.nothing() : Nodes.text(parser.getText());
    }
}
