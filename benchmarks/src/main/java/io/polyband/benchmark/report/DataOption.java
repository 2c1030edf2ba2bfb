package io.polyband.benchmark.report;

import io.polyband.input.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --data} option, as a picocli mixin. Real traces may not be redistributed, so they lie outside. */
public final class DataOption {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The folder that holds data/ (traces) and workloads/ (queries).")
    private @Nullable Path root;

    /** A file under {@code data/}, such as {@code stocks-1m.csv.gz}. */
    public Path trace(String fileName) {
        return existing("data/" + fileName);
    }

    /** A configuration under {@code workloads/}, named without its {@code .yaml}. */
    public Path workload(String name) {
        return existing("workloads/" + name + ".yaml");
    }

    private Path existing(String relative) {
        if (root == null) {
            throw new BadInputException("This benchmark needs --data DIR, a folder that holds " + relative + ".");
        }
        Path file = root.resolve(relative);
        if (!Files.isReadable(file)) {
            throw new BadInputException("Cannot read " + file + ". Is --data the folder above data/ and workloads/?");
        }
        return file;
    }
}
