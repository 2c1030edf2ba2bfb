package io.polyband.cli.gateway;

import io.polyband.cli.shell.Terminal;
import io.polyband.definition.Recipes;
import io.polyband.device.Advice;
import io.polyband.device.DeviceNames;
import io.polyband.expression.Postfix;
import io.polyband.feed.BandRecord;
import io.polyband.feed.RecipeRecord;
import io.polyband.filter.Band;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows the job's bands and formulas, and tells which are one device's. Thread-safe. */
final class Adviser {
    private static final Logger LOG = LoggerFactory.getLogger(Adviser.class);

    /** A device's formulas, and the channels that they read. They stand for so many of its items. */
    private record Computing(int items, Advice.Formulas formulas, Set<String> inputs) {}

    private final Roster roster;
    private final Map<String, Map<String, BandRecord>> bands = new HashMap<>();
    private final Map<String, Computing> computing = new HashMap<>();
    private final Set<String> warnedOf = new HashSet<>();
    private RecipeRecord recipes = new RecipeRecord(Recipes.NONE, 0);
    private String revision = recipes.revision();

    Adviser(Roster roster) {
        this.roster = roster;
    }

    synchronized void accept(BandRecord band) {
        String device = DeviceNames.deviceOf(band.item());
        if (!device.isEmpty()) {
            bands.computeIfAbsent(device, first -> new TreeMap<>()).put(DeviceNames.channelOf(band.item()), band);
        }
    }

    synchronized void accept(RecipeRecord next) {
        recipes = next;
        revision = next.revision();
        computing.clear();
    }

    /** The items whose last statements were computed by formulas that are no longer the job's. */
    synchronized List<String> outdatedItems() {
        return roster.itemsNotUnder(revision).stream()
                .filter(recipes.recipes()::isComputed)
                .toList();
    }

    /** Whether a device has computed this by formulas that are no longer the job's. */
    synchronized boolean isOutdated(Upload.Entry entry) {
        return !entry.revision().isEmpty()
                && !entry.revision().equals(revision)
                && recipes.recipes().isComputed(entry.tick().item());
    }

    /** All that a device should know now. */
    synchronized Advice adviceFor(String device) {
        List<String> items = roster.itemsOf(device);
        Computing own = computing.get(device);
        if (own == null || own.items() != items.size()) {
            own = computingOf(device, items);
            computing.put(device, own);
        }
        Set<String> inputs = own.inputs();
        Map<String, Band> given = new LinkedHashMap<>();
        bands.getOrDefault(device, Map.of()).forEach((channel, band) -> {
            // The query that wanted it may have been moved to the device since.
            boolean leftOver = inputs.contains(channel) && band.sentAt() < recipes.since();
            given.put(channel, leftOver ? Band.UNREAD : band.band());
        });
        return new Advice(given, own.formulas(), 0, null);
    }

    /** Lets go of what it has worked out for devices that the roster has forgotten. */
    synchronized void forgetUnknown() {
        computing.keySet().removeIf(device -> !roster.knows(device));
    }

    private Computing computingOf(String device, List<String> items) {
        List<Recipes.Recipe> own = items.stream()
                .flatMap(item -> recipes.recipes().broughtAboutBy(item).stream())
                .distinct()
                .sorted()
                .flatMap(name -> recipeOf(device, name).stream())
                .toList();
        return new Computing(
                items.size(),
                own.isEmpty() ? Advice.Formulas.NONE : new Advice.Formulas(new Recipes(own), revision),
                own.stream()
                        .flatMap(recipe -> recipe.formula().items().stream())
                        .collect(Collectors.toSet()));
    }

    private Optional<Recipes.Recipe> recipeOf(String device, String name) {
        try {
            List<Postfix.Step> steps = recipes.recipes().formulaOf(name).steps().stream()
                    .map(step ->
                            step instanceof Postfix.Read read ? new Postfix.Read(channel(device, read.item())) : step)
                    .toList();
            return Optional.of(new Recipes.Recipe(channel(device, name), new Postfix(steps), true));
        } catch (BadInputException e) {
            if (warnedOf.size() < 10 && warnedOf.add(name)) {
                LOG.warn("No device computes {}: {}", Terminal.safe(name), Terminal.safe(e.getMessage()));
            }
            return Optional.empty();
        }
    }

    private static String channel(String device, String item) {
        if (!DeviceNames.deviceOf(item).equals(device)) {
            throw new BadInputException(Excerpt.of(item) + " is no item of the device " + device);
        }
        return DeviceNames.requireChannel(DeviceNames.channelOf(item));
    }
}
