package io.polyband.cli.study;

import io.polyband.band.BandSettings;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.ConfigFile;
import io.polyband.input.BadInputException;
import io.polyband.solver.paper.PaperPolicies;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Solves geometric programs, one a line. A line that fails is reported, and the others are still answered. */
@Command(
        name = "solve",
        description = "Solves the paper's band problems, read and written as JSON Lines.",
        footer = {"", "Example:", "  polyband solve problems.jsonl --set bands.solver=joptimizer"})
public final class SolveCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The problems. Default: standard input.")
    Path file = Path.of("-");

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets a key, such as bands.solver=joptimizer.")
    List<String> overrides = new ArrayList<>();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        BandSettings settings = ConfigFile.parse("queries: []", overrides).bands();
        PaperPolicies.backend(settings).requireAvailable();
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        int status = ExitCode.OK;
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(open(), StandardCharsets.UTF_8))) {
            int number = 0;
            for (String line = lines.readLine(); line != null && !out.checkError(); line = lines.readLine()) {
                number++;
                try {
                    if (!line.isBlank()) {
                        out.println(StudyJson.write(SolveLine.to(Problem.read(line, settings))));
                    }
                } catch (BadInputException | ArithmeticException failure) {
                    err.println(Terminal.safe("line " + number + ": " + failure.getMessage()));
                    status =
                            Math.max(status, failure instanceof BadInputException ? ExitCode.USAGE : ExitCode.SOFTWARE);
                }
            }
        }
        return status;
    }

    private InputStream open() throws IOException {
        if (file.toString().equals("-")) {
            return System.in;
        }
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new BadInputException("there is no such file, or it cannot be read").at(file.toString());
        }
        return Files.newInputStream(file);
    }
}
