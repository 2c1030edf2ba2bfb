package io.polyband.benchmark.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A benchmark's figures for other programs. */
public final class JsonReport {

    private JsonReport() {}

    /** Writes {@code benchmarks/target/NAME.json}. */
    public static void write(String name, JsonNode figures) throws IOException {
        Path target = Path.of(System.getProperty("polyband.root", "."), "benchmarks", "target");
        Files.writeString(Files.createDirectories(target).resolve(name + ".json"), figures.toPrettyString());
    }
}
