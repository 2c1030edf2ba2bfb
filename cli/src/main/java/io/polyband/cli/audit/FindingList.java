package io.polyband.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.audit.Finding;
import io.polyband.cli.shell.Terminal;
import io.polyband.sort.EntryFormat;
import io.polyband.sort.ExternalSort;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Any number of findings of one kind, by the time at which they begin. Only the first few are held in memory. */
final class FindingList<F extends Finding> implements AutoCloseable {
    private static final int IN_WORDS = 5;

    @SuppressWarnings("ArrayRecordComponent") // Elements are never compared.
    private record Element(long from, byte[] json) {}

    private final String field;
    private final Function<F, JsonNode> json;
    private final Function<F, String> words;
    private final ExternalSort<Element> elements = new ExternalSort<>(new Format());
    private final List<F> first = new ArrayList<>();

    FindingList(String field, Function<F, JsonNode> json, Function<F, String> words) {
        this.field = field;
        this.json = json;
        this.words = words;
    }

    void add(F found) {
        elements.add(
                new Element(found.stretch().from(), json.apply(found).toString().getBytes(UTF_8)));
        first.add(found);
        first.sort(Comparator.comparingLong(each -> each.stretch().from()));
        if (first.size() > IN_WORDS) {
            first.remove(IN_WORDS);
        }
    }

    long size() {
        return elements.size();
    }

    /** Writes the field that holds them all. It can be done once. */
    void write(JsonGenerator out) throws IOException {
        out.writeArrayFieldStart(field);
        for (Element element = elements.next(); element != null; element = elements.next()) {
            out.writeRawValue(new String(element.json(), UTF_8));
        }
        out.writeEndArray();
    }

    void tell(PrintWriter err) {
        first.forEach(found -> err.println(Terminal.safe(words.apply(found))));
        if (size() > first.size()) {
            err.println("  And " + (size() - first.size()) + " more, under " + field + " on standard output.");
        }
    }

    @Override
    public void close() {
        elements.close();
    }

    private static final class Format implements EntryFormat<Element> {
        @Override
        public long key(Element element) {
            return element.from();
        }

        @Override
        public void write(Element element, Bytes out) {
            out.next(Long.BYTES).putLong(element.from());
            out.putArray(element.json());
        }

        @Override
        public Element read(Bytes in) {
            return new Element(in.next(Long.BYTES).getLong(), in.getArray());
        }

        @Override
        public int weight(Element element) {
            return EntryFormat.super.weight(element) + element.json().length;
        }
    }
}
