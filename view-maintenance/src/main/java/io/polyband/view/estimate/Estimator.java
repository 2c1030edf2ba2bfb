package io.polyband.view.estimate;

import io.polyband.view.estimate.Outcomes.Outcome;
import io.polyband.view.field.StoredValues;
import io.polyband.view.field.Value;
import io.polyband.view.schedule.Forecast;
import io.polyband.view.schedule.Timeline;
import io.polyband.view.where.Verdict;
import io.polyband.view.where.Where;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * The chance that a view's answer for a key is wrong: that the verdict has turned if {@code where} tests a field, else
 * that any field has changed. It learns only from the view's own look-ups. Not thread-safe.
 */
public final class Estimator {
    private static final double PASS_MEMORY = 0.99;

    /** Combinations of outcomes that are less likely than this are not followed up. */
    private static final double NEGLIGIBLE = 1e-4;

    private final Where where;
    private final ChangeModel changes = new ChangeModel();
    private final ScheduleModel schedules = new ScheduleModel();
    private final Map<String, FieldModel> fields = new LinkedHashMap<>();
    private double newKeys = 1;
    private double newKeysPassing = 1;

    public Estimator(Where where) {
        this.where = where;
        where.fields().forEach(field -> fields.put(field, new FieldModel()));
    }

    /** Learns from a key's first value, and returns its history. {@code changedAgo} is in slides, if the service tells it. */
    public History observeFirst(History history, Map<String, Value> values, OptionalDouble changedAgo) {
        newKeys = PASS_MEMORY * newKeys + 1;
        newKeysPassing = PASS_MEMORY * newKeysPassing + (where.testFields(values) == Verdict.NO ? 0 : 1);
        if (changedAgo.isEmpty()) {
            return new History(history.changes(), Map.of(), ScheduleModel.Evidence.NONE);
        }
        Gap quiet = new Gap(changedAgo.getAsDouble(), 0);
        Timeline timeline =
                Timeline.EMPTY.afterTimed(0, quiet.slides(), changes.timedLikelihood(history.changes(), quiet));
        return new History(
                history.changes(), Map.of(), schedules.observe(ScheduleModel.Evidence.NONE, quiet, timeline));
    }

    /** Learns from two successive look-ups of a key, and returns its new history. */
    public History observe(
            History history, Gap gap, Map<String, Value> before, Map<String, Value> after, OptionalDouble changedAgo) {
        boolean changed = fields.isEmpty()
                ? !before.equals(after)
                : fields.keySet().stream()
                        .anyMatch(field -> !valueOf(before, field).equals(valueOf(after, field)));
        double spread = spread(history, gap);
        Map<String, FieldModel.Evidence> moves = new HashMap<>();
        fields.forEach((field, model) -> {
            FieldModel.Evidence old = history.moves(field);
            moves.put(field, changed ? model.observe(old, spread, valueOf(before, field), valueOf(after, field)) : old);
        });
        ScheduleModel.Evidence schedule = history.schedule();
        // A policy that waits for a change sees little else, so a change time is also used to test a part of the gap.
        double ago = Math.min(gap.slides(), changedAgo.orElse(gap.slides()));
        Gap tested = changedAgo.isEmpty() ? gap : gap.last(gap.slides() / 4);
        schedules.score(schedule, tested, changes.chance(history.changes(), tested), changed && ago <= tested.slides());
        double atRandom = ago < gap.slides()
                ? changes.timedLikelihood(history.changes(), gap.last(ago))
                : changes.likelihood(history.changes(), gap, changed);
        Timeline timeline = changedAgo.isPresent()
                ? schedule.timeline().afterTimed(gap.slides(), changedAgo.getAsDouble(), atRandom)
                : schedule.timeline().after(gap.slides(), changed, atRandom);
        ChangeModel.Evidence rate = changed && changedAgo.isPresent()
                ? changes.observeTimed(history.changes(), gap, gap.last(ago))
                : changes.observe(history.changes(), gap, changed);

        return new History(rate, moves, schedules.observe(schedule, gap, timeline));
    }

    /** Brings what all keys share up to date with the look-ups so far. It takes a few milliseconds at most. */
    public void refit() {
        changes.refit();
        schedules.refit();
        fields.values().forEach(FieldModel::refit);
    }

    /** The expected number of changes in the gap. */
    public double expectedChanges(History history, Gap gap) {
        return changes.rate(history.changes()) * changes.exposure(gap);
    }

    /** The chance that the key changes on a schedule, and that its forecast holds. */
    public double regularity(History history) {
        return schedules.trust(history.schedule().forecast());
    }

    /** When a value of this age changes: by its schedule if it more likely has one than not, else by its mean interval. */
    public Expiry expiry(History history, double age, double eventsInSlide) {
        Forecast forecast = history.schedule().forecast();
        return forecast != null && schedules.trust(forecast) > 0.5
                ? new Expiry(forecast.changeAfter(0) - age, forecast.changeAfter(age) - age)
                : Expiry.ofInterval(1 / expectedChanges(history, new Gap(1, eventsInSlide)), age);
    }

    /** The chance that leaving a key with no value out of the answer is wrong. */
    public double riskOfMissing(long count) {
        return where.test(count, Map.of()) == Verdict.YES ? 1 : newKeysPassing / newKeys;
    }

    /** The chance that a key exists after all. A service that has never known any key is not believed. */
    public double riskOfNotFound() {
        return newKeys > 1 ? 0 : 1;
    }

    /** The chance that an answer from these values is wrong after the gap. */
    public double risk(History history, Gap gap, long count, Map<String, Value> values) {
        double changed = changes.chance(history.changes(), gap);
        Forecast forecast = history.schedule().forecast();
        double trust = schedules.trust(forecast);
        if (forecast != null && trust > 0) {
            changed += trust * (forecast.chance(gap.from(), gap.from() + gap.slides()) - changed);
        }
        return riskOfChange(changed, history, gap, count, values);
    }

    /** The risk after the gap {@code ahead}, if a look-up after the gap {@code since} finds that the value has changed. */
    public double riskAgain(History history, Gap since, Gap ahead, long count, Map<String, Value> values) {
        double changed = changes.chance(history.changes(), ahead);
        Forecast forecast = history.schedule().forecast();
        double trust = schedules.trust(forecast);
        double scheduled = forecast == null || trust == 0 ? 0 : forecast.chance(0, since.slides());
        if (forecast != null && scheduled > 0) {
            double atRandom = (1 - trust) * changes.chance(history.changes(), since);
            double both = forecast.chanceOfBoth(since.slides(), since.slides() + ahead.slides());
            changed = (trust * both + atRandom * changed) / (trust * scheduled + atRandom);
        }
        return riskOfChange(changed, history, ahead, count, values);
    }

    private double riskOfChange(double changed, History history, Gap gap, long count, Map<String, Value> values) {
        if (fields.isEmpty()) {
            return changed;
        }
        double spread = spread(history, gap);
        List<List<Outcome>> outcomes = new ArrayList<>(fields.size());
        double noneChanges = 1;
        for (Map.Entry<String, FieldModel> field : fields.entrySet()) {
            String name = field.getKey();
            Value value = valueOf(values, name);
            double share = field.getValue().share();
            FieldModel.Move move = field.getValue().move(history.moves(name), spread);
            List<Outcome> ofField = new ArrayList<>(List.of(new Outcome(value, 1 - share)));
            for (Outcome outcome : Outcomes.ofChange(value, where.thresholds(name, count, values), move)) {
                ofField.add(new Outcome(outcome.value(), share * outcome.chance()));
            }
            outcomes.add(ofField);
            noneChanges *= 1 - share;
        }
        boolean passes = where.test(count, values) == Verdict.YES;
        double turned = new Turn(count, passes, outcomes).chance(new HashMap<>(), 1);
        return changed * Math.min(1, turned / (1 - noneChanges));
    }

    /** Sums the chances of the combinations of outcomes that turn a verdict, settling one field after another. */
    private final class Turn {
        private final long count;
        private final boolean passes;
        private final List<List<Outcome>> outcomes;

        Turn(long count, boolean passes, List<List<Outcome>> outcomes) {
            this.count = count;
            this.passes = passes;
            this.outcomes = outcomes;
        }

        double chance(Map<String, Value> settled, double reached) {
            Verdict verdict = where.test(count, settled);
            int next = settled.size();
            if (verdict != Verdict.UNKNOWN || next == outcomes.size()) {
                return (verdict == Verdict.YES) == passes ? 0 : reached;
            }
            if (reached < NEGLIGIBLE) {
                return 0;
            }
            String field = where.fields().get(next);
            double sum = 0;
            for (Outcome outcome : outcomes.get(next)) {
                if (outcome.chance() > 0) {
                    settled.put(field, outcome.value());
                    sum += chance(settled, reached * outcome.chance());
                }
            }
            settled.remove(field);
            return sum;
        }
    }

    private double spread(History history, Gap gap) {
        return changes.exposure(gap) / changes.chance(history.changes(), gap);
    }

    private static Value valueOf(Map<String, Value> values, String field) {
        return values.getOrDefault(field, new Value.Null());
    }

    public void write(DataOutput out) throws IOException {
        changes.write(out);
        out.writeDouble(newKeys);
        out.writeDouble(newKeysPassing);
        out.writeInt(fields.size());
        for (Map.Entry<String, FieldModel> field : fields.entrySet()) {
            StoredValues.writeText(out, field.getKey());
            field.getValue().write(out);
        }
        schedules.write(out);
    }

    /** Takes over what {@link #write} stored. Fields that the condition no longer tests are dropped. */
    public void restore(DataInput in, int format) throws IOException {
        changes.restore(in);
        newKeys = in.readDouble();
        newKeysPassing = in.readDouble();
        for (int left = in.readInt(); left > 0; left--) {
            fields.getOrDefault(StoredValues.readText(in), new FieldModel()).restore(in);
        }
        if (format > 1) {
            schedules.restore(in);
        }
    }
}
