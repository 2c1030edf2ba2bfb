package io.polyband.trace;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.LongFunction;

/**
 * Shows how far a long step has come: on a terminal as one line that is rewritten, in a log as a line now and then. A
 * short step shows nothing.
 */
public final class ProgressLine implements AutoCloseable {
    private static final String ERASE_LINE = "\r\u001b[K";

    /** The clock is asked only this often. */
    private static final int STEPS_PER_LOOK = 256;

    private final PrintWriter err;
    private final boolean terminal = isTerminal();
    private final String label;
    private final LongFunction<String> count;
    private final DoubleSupplier share;
    private long steps;
    private long due;
    private boolean shown;

    ProgressLine(PrintWriter err, String label, Content content, DoubleSupplier share) {
        this(err, label, content::count, share);
    }

    /** Progress whose steps {@code count} puts in words, and of which {@code share}, from 0 to 1, is done. */
    public ProgressLine(PrintWriter err, String label, LongFunction<String> count, DoubleSupplier share) {
        this.err = err;
        this.label = label;
        this.count = count;
        this.share = share;
        this.due = System.nanoTime() + Duration.ofSeconds(terminal ? 1 : 5).toNanos();
    }

    public void step() {
        if (++steps % STEPS_PER_LOOK != 0 || System.nanoTime() - due < 0) {
            return;
        }
        due = System.nanoTime() + Duration.ofMillis(terminal ? 200 : 10_000).toNanos();
        String line = label + ": " + (int) (100 * share.getAsDouble()) + "%, " + count.apply(steps);
        err.print(terminal ? ERASE_LINE + line + "\r" : line + System.lineSeparator());
        err.flush();
        shown = terminal;
    }

    @Override
    public void close() {
        if (shown) {
            err.print(ERASE_LINE);
            err.flush();
            shown = false;
        }
    }

    /** Java's console speaks for standard input and output only, so it is the second choice. */
    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
    private static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return System.console() != null && System.getenv("TERM") != null;
        }
    }
}
