package io.polyband.benchmark.soak;

import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.soak.Simulation.Count;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs one simulation after another. */
@Command(
        name = "soak",
        description = "Simulates the whole protocol under skew, pauses and restores, and checks every result exactly.")
public final class Soak implements Callable<Integer> {
    private static final long CHECKS_BETWEEN_REPORTS = 5_000_000;

    @Option(
            names = "--checks",
            paramLabel = "N",
            description = "Ends after this many checks (default ${DEFAULT-VALUE}).")
    long checks = 100_000_000;

    @Option(names = "--seed", paramLabel = "S", description = "The first seed (default ${DEFAULT-VALUE}).")
    long firstSeed = 1;

    @Option(names = "--data", paramLabel = "DIR", description = "Not used, as all ticks are simulated.")
    @Nullable
    Path data;

    @Override
    public Integer call() {
        Map<Count, Long> totals = new EnumMap<>(Count.class);
        long seed = firstSeed;
        long made = 0;
        do {
            try {
                Simulation.run(seed).forEach((what, count) -> totals.merge(what, count, Long::sum));
            } catch (RuntimeException e) {
                System.out.printf(
                        "Seed %d fails, after %d checks: %s%nTo repeat it: benchmarks/run soak --seed %d --checks 0%n",
                        seed, made, e.getMessage(), seed);
                System.out.println(Conditions.draw(new Dice(seed)));
                if (!(e instanceof Broken)) {
                    e.printStackTrace(System.err);
                }
                return 1;
            }
            long before = made;
            made = totals.getOrDefault(Count.CHECKS, 0L);
            if (made / CHECKS_BETWEEN_REPORTS > before / CHECKS_BETWEEN_REPORTS) {
                System.err.printf("%d checks, seed %d%n", made, seed);
            }
            seed++;
        } while (made < checks);
        MarkdownTable table = new MarkdownTable("Simulated", "Count");
        totals.forEach(
                (what, count) -> table.row(what.name().toLowerCase(Locale.ROOT).replace('_', ' '), count));
        System.out.printf("Seeds %d to %d found nothing in %d checks.%n%n%s%n", firstSeed, seed - 1, made, table);
        return 0;
    }
}
