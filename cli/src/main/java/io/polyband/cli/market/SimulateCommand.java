package io.polyband.cli.market;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband simulate}. */
@Command(
        name = "simulate",
        description = "Writes simulated ticks for the examples as ts,item,value. The market has a thousand a second.",
        footer = {"", "Example:", "  polyband simulate --duration 5m > ticks.csv"})
public final class SimulateCommand implements Runnable {
    private static final long CHUNK_MS = 20;

    @Option(names = "--duration", paramLabel = "TIME", description = "How much time to simulate (default: 5m).")
    Duration duration = Duration.ofMinutes(5);

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same values (default: 1).")
    long seed = 1;

    @Option(names = "--live", description = "Writes each tick when its time comes. Without it, the ticks end now.")
    boolean live;

    @Option(names = "--fleet", description = "Simulates pumps in place of the market.")
    boolean fleet;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        long start = System.currentTimeMillis() - (live ? 0 : duration.toMillis());
        long end = start + duration.toMillis();
        Simulation simulation = fleet ? new Fleet(seed, start) : new Market(seed, start);
        out.print("ts,item,value\n");
        for (long ts = start; ts < end && !out.checkError(); ) {
            ts = Math.min(end, ts + CHUNK_MS);
            LockSupport.parkUntil(ts);
            simulation.runUntil(ts, tick -> out.print(tick.ts() + "," + tick.item() + "," + tick.value() + "\n"));
        }
    }
}
