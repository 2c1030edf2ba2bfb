package io.polyband.cli.replay;

import io.polyband.config.Config;
import io.polyband.definition.Definitions;
import io.polyband.definition.Derivation;
import io.polyband.definition.Recipes;
import io.polyband.filter.Tick;
import io.polyband.job.table.TableFiles;
import io.polyband.loop.Workload;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A trace's sources. They compute what is defined {@code at: source}, and only what they measure counts as ticks. */
public final class Sources {
    private final Recipes recipes;
    private final Derivation derivation;
    private final Consumer<Tick> out;
    private final Predicate<String> isRead;
    private long ticks;
    private long unused;
    private boolean used;

    /** {@code isRead} is asked of each item just after its tick has gone out. */
    public Sources(Config config, Consumer<Tick> out, Predicate<String> isRead) {
        recipes = new Definitions(config.definitions()).recipes();
        derivation = new Derivation(recipes);
        this.out = out;
        this.isRead = isRead;
    }

    /** What a run in one thread needs of a configuration whose tables have been read. */
    public static Workload workloadOf(Config config) {
        return new Workload(
                config.queries(),
                TableFiles.recordsOf(config.tables()),
                config.ticks().silences());
    }

    public void accept(Tick tick) {
        used = false;
        if (!recipes.isComputed(tick.item())) {
            derivation.accept(tick.item(), tick.value(), (item, value) -> {
                out.accept(item.equals(tick.item()) ? tick : new Tick(item, tick.ts(), value));
                used = used || isRead.test(item);
            });
        }
        ticks++;
        unused += used ? 0 : 1;
    }

    public long ticks() {
        return ticks;
    }

    /** How many ticks were of items that no query read, even through a definition. */
    public long unusedTicks() {
        return unused;
    }
}
