package io.polyband.solver.joint;

import static java.util.Objects.requireNonNull;

import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@code min}, {@code max}, {@code if} and {@code default} bands that suit them. Prices suit a sum, in which all
 * items share the bound. So {@link JointPolicy} is given only the parts of such a query that matter now, and the other
 * items get a {@link Fence}, or no limit at all. Queries that choose nothing pass straight through.
 */
public final class Choices implements Policy {
    /** An item that nothing needs may drift by this many times its size. */
    private static final double UNNEEDED = 1_000;

    /** A band that is still safe is replaced only by one this many times as wide. */
    private static final double WORTH_SENDING = 1.5;

    /** An item of a query that chooses. */
    private static final class Watched {
        final String name;
        final Set<Arm> arms = new LinkedHashSet<>();
        final Map<Fence, Band> corridors = new LinkedHashMap<>();
        Band sent;
        double value;
        boolean repriced;

        Watched(String name, double value, @Nullable Band priced) {
            this.name = name;
            this.value = value;
            sent = priced == null ? Band.EXACT : priced;
        }
    }

    private final JointPolicy joint;
    private final Arm.Demands demands = new Demands();
    private final Map<String, Contest> contests = new HashMap<>();
    private final Map<String, Watched> items = new HashMap<>();
    private Set<Contest> moved = new LinkedHashSet<>();
    private Set<Watched> changed = new LinkedHashSet<>();

    public Choices(JointPolicy joint) {
        this.joint = joint;
    }

    @Override
    public void put(Query query) {
        Expression formula = query.tree();
        if (!formula.contains(Regime::isChoice)) {
            joint.put(query.id(), Formula.of(formula), query.bound());
            end(contests.remove(query.id()));
            return;
        }
        Contest contest = contests.computeIfAbsent(query.id(), id -> new Contest());
        Set<Expression> wanted = new LinkedHashSet<>(Contest.armsOf(formula));
        wanted.forEach(arm -> contest.arms.computeIfAbsent(arm, fresh -> begin(new Arm(contest, fresh, demands))));
        contest.arms.values().stream()
                .filter(arm -> !wanted.contains(arm.expression))
                .forEach(this::end);
        contest.arms.keySet().retainAll(wanted);
        contest.restart(query.bound());
        joint.remove(query.id());
        moved.add(contest);
    }

    @Override
    public boolean reads(String item) {
        return items.containsKey(item) || joint.reads(item);
    }

    @Override
    public double valueOf(String item) {
        return joint.valueOf(item);
    }

    @Override
    public void remove(String id) {
        joint.remove(id);
        end(contests.remove(id));
    }

    @Override
    public void observe(Statement statement) {
        joint.observe(statement);
        Watched item = items.isEmpty() ? null : items.get(statement.item());
        if (item == null || Double.compare(item.value, statement.value()) == 0) {
            return;
        }
        boolean cameOrWent = Double.isNaN(item.value) || !statement.hasValue();
        item.value = statement.value();
        item.sent = statement.kind() == Statement.Kind.WITHDRAWN ? Band.EXACT : item.sent;
        changed.add(item);
        for (Arm arm : item.arms) {
            if (cameOrWent) {
                arm.unsettle();
            }
            arm.contest.move(arm);
            moved.add(arm.contest);
        }
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        if (!moved.isEmpty()) {
            moved.forEach(Contest::review);
            moved = new LinkedHashSet<>();
        }
        joint.plan(now, (name, band) -> {
            Watched item = items.get(name);
            if (item == null) {
                bands.accept(name, band);
            } else {
                item.repriced = joint.bandOf(name) != null;
                changed.add(item);
            }
        });
        if (!changed.isEmpty()) {
            changed.forEach(item -> send(item, bands));
            changed = new LinkedHashSet<>();
        }
    }

    @Override
    public Bargainer bargainer() {
        return joint;
    }

    @Override
    public long recomputations() {
        return joint.recomputations();
    }

    private void send(Watched item, BiConsumer<String, Band> bands) {
        Band priced = joint.bandOf(item.name);
        if (item.arms.isEmpty()) {
            items.remove(item.name);
        }
        Band wanted = Stream.concat(Stream.ofNullable(priced), item.corridors.values().stream())
                .reduce(Band::within)
                .orElseGet(() -> item.arms.isEmpty() ? Band.EXACT : unneeded(item.value));
        boolean keep = !item.repriced
                && !item.arms.isEmpty()
                && item.sent.isWithin(wanted)
                && wanted.at(item.value) <= WORTH_SENDING * item.sent.at(item.value);
        item.repriced = false;
        if (!keep && !wanted.equals(item.sent) && !Double.isNaN(item.value)) {
            item.sent = wanted;
            bands.accept(item.name, wanted);
        }
    }

    private static Band unneeded(double value) {
        double band = UNNEEDED * Math.scalb(1.0, Math.getExponent(1 + Math.abs(value)));
        return Double.isFinite(band + value) ? Band.fixed(band) : Band.EXACT;
    }

    private Arm begin(Arm arm) {
        for (String name : arm.formula.items()) {
            Watched item =
                    items.computeIfAbsent(name, fresh -> new Watched(name, joint.valueOf(name), joint.bandOf(name)));
            item.arms.add(arm);
            changed.add(item);
        }
        arm.contest.move(arm);
        return arm;
    }

    private void end(@Nullable Contest contest) {
        if (contest != null) {
            moved.remove(contest);
            contest.arms.values().forEach(this::end);
        }
    }

    private void end(Arm arm) {
        arm.end();
        arm.formula.items().forEach(name -> touch(name).arms.remove(arm));
    }

    private Watched touch(String name) {
        Watched item = requireNonNull(items.get(name));
        changed.add(item);
        return item;
    }

    private final class Demands implements Arm.Demands {
        @Override
        public double valueOf(String item) {
            return requireNonNull(items.get(item)).value;
        }

        @Override
        public void price(Arm arm, @Nullable Formula formula, Bound bound) {
            if (formula == null) {
                joint.drop(arm);
            } else {
                joint.put(arm, formula, bound);
            }
            arm.formula.items().forEach(Choices.this::touch);
        }

        @Override
        public void raise(Fence fence) {
            for (int slot = 0; slot < fence.items().size(); slot++) {
                touch(fence.items().get(slot)).corridors.put(fence, fence.band(slot));
            }
        }

        @Override
        public void lower(Fence fence) {
            fence.items().forEach(name -> touch(name).corridors.remove(fence));
        }
    }
}
