package io.polyband.benchmark.paper;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the paper's experiments and prints a table for each. */
@Command(name = "paper", description = "Repeats the polynomial paper's experiments on real traces.")
public final class PaperBenchmark implements Runnable {

    enum Experiment {
        MU,
        MODELS,
        AAO,
        SIGNS,
        SCALE,
        NETWORK,
        DELAYS
    }

    @Mixin
    DataOption data = new DataOption();

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Some of the experiments: mu, models, aao, signs, scale, network, delays.")
    List<Experiment> chosen = new ArrayList<>();

    @Option(names = "--slow", description = "Also runs optimal-refresh and aao on 10,000 queries.")
    boolean slow;

    @Override
    public void run() {
        Experiments experiments = new Experiments(data);
        System.out.println("Run on " + Hardware.describe() + ". The network is simulated and seeded.\n");
        for (Experiment experiment : chosen.isEmpty() ? List.of(Experiment.values()) : chosen) {
            String name = experiment.name().toLowerCase(Locale.ROOT);
            System.err.println("Running " + name + "...");
            MarkdownTable table = switch (experiment) {
                case MU -> experiments.mu();
                case MODELS -> experiments.models();
                case AAO -> experiments.aao();
                case SIGNS -> experiments.signs();
                case SCALE -> experiments.scale(slow);
                case NETWORK -> experiments.network(slow);
                case DELAYS -> experiments.delays();
            };
            System.out.println("## " + name + "\n\n" + table);
        }
    }
}
