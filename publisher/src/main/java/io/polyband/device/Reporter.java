package io.polyband.device;

import io.polyband.definition.Derivation;
import io.polyband.definition.Recipes;
import io.polyband.filter.Band;
import io.polyband.filter.SourceFilter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what a source says. It computes the items that are defined at the source, filters, and takes advice. Not thread-safe. */
public final class Reporter {
    /** For an input of a formula that no query reads by itself. It is then stated only with heartbeats. */
    private static final Band WIDE = Band.fixed(1e30);

    private record Given(Band band, long at) {}

    private final SourceFilter filter;
    private final Map<String, Double> readings = new LinkedHashMap<>();
    private final Map<String, Given> bands = new HashMap<>();
    private final Set<String> widened = new HashSet<>();
    private Advice.Formulas formulas = Advice.Formulas.NONE;
    private Derivation derivation = new Derivation(Recipes.NONE);
    private long formulasSentAt;
    private @Nullable Long resendAfter;

    public Reporter(SourceFilter filter) {
        this.filter = filter;
    }

    /** Takes readings that were made together. A time before an earlier one is refused. */
    public void offer(Map<String, Double> together, long ts) {
        filter.requireInOrder(String.join(", ", together.keySet()), ts);
        readings.putAll(together);
        filter.advance(ts);
        derivation.accept(together, this::state);
        resendIfAsked();
    }

    /** Says that no earlier reading will come, which may bring a heartbeat. */
    public void advance(long now) {
        filter.advance(now);
        resendIfAsked();
    }

    public void take(Advice advice) {
        advice.bands().forEach((name, band) -> {
            bands.put(name, new Given(band, advice.sentAt()));
            chooseBand(name);
        });
        if (advice.formulas() != null) {
            learn(advice.formulas(), advice.sentAt());
        }
        Long after = advice.resendAfter();
        if (after != null && filter.time() > after) {
            filter.resend();
        } else if (after != null) {
            resendAfter = Math.max(after, Objects.requireNonNullElse(resendAfter, after));
        }
    }

    /** Of the formulas by which it computes; empty if there are none. */
    public String revision() {
        return formulas.revision();
    }

    private void learn(Advice.Formulas next, long sentAt) {
        formulasSentAt = sentAt;
        if (!next.revision().equals(revision())
                || !next.recipes().all().equals(formulas.recipes().all())) {
            Set<String> before = derivation.computed();
            formulas = next;
            derivation = new Derivation(next.recipes());
            derivation.accept(readings, this::state);
            before.stream()
                    .filter(name -> !derivation.computed().contains(name) && !readings.containsKey(name))
                    .forEach(filter::retire);
            filter.resend();
        }
        readings.keySet().forEach(this::chooseBand);
    }

    private void state(String name, double value) {
        if (derivation.isInput(name) && !widened.contains(name)) {
            chooseBand(name);
        }
        filter.offer(name, filter.time(), value);
    }

    private void chooseBand(String name) {
        Given given = bands.get(name);
        boolean isAskedFor = given != null && !given.band().equals(Band.UNREAD) && given.at() >= formulasSentAt;
        if (derivation.isInput(name) && !isAskedFor) {
            widened.add(name);
            filter.apply(name, WIDE);
        } else {
            widened.remove(name);
            filter.apply(name, given == null ? Band.EXACT : given.band());
        }
    }

    private void resendIfAsked() {
        if (resendAfter != null && filter.time() > resendAfter) {
            resendAfter = null;
            filter.resend();
        }
    }
}
