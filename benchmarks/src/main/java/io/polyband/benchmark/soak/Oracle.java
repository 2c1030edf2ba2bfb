package io.polyband.benchmark.soak;

import static java.util.Objects.requireNonNull;

import io.polyband.benchmark.soak.ExactFormula.Fraction;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.loop.Audit;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Draws queries, and checks the results that stand against their true values, with no tolerance. */
final class Oracle {
    /** A plain query has a formula, and a family has none. */
    private record Known(Query query, @Nullable ExactFormula formula, Book.@Nullable Drawn family) {
        @Nullable
        Fraction truthOf(String id, Book.World world) {
            return family != null
                    ? family.truthOf(id, world)
                    : requireNonNull(formula).function().apply(world.values());
        }
    }

    /** A result that stands, and the ends of what it claims. */
    private record Claimed(Result result, Known known, Fraction low, Fraction high) {}

    private final Conditions conditions;
    private final MadeUpKafka kafka;
    private final Dice dice;
    private final Map<String, Known> byDigest = new HashMap<>();
    private long checks;
    private long okChecks;
    private long instanceChecks;

    /** As of the end of the last check. */
    private Book.World world = new Book.World(0, Map.of(), Map.of());

    Oracle(Conditions conditions, MadeUpKafka kafka, Dice dice) {
        this.conditions = conditions;
        this.kafka = kafka;
        this.dice = dice;
    }

    Query draw(String id, List<String> items) {
        ExactFormula formula = ExactFormula.draw(items, (int) dice.between(1, 4), dice);
        Query query = Query.of(id, formula.text(), drawBound(), null, drawAlerts());
        byDigest.put(Digest.of(query), new Known(query, formula, null));
        return query;
    }

    Query drawFamily(String id) {
        Book.Drawn family = Book.draw(id, drawBound(), drawAlerts(), dice);
        byDigest.put(Digest.of(family.query()), new Known(family.query(), null, family));
        return family.query();
    }

    private Bound drawBound() {
        return dice.pick(new Bound(1, 0), new Bound(0.1, 1e-3), new Bound(5, 0), Bound.absolute(2));
    }

    private List<Alert> drawAlerts() {
        return dice.chance(0.3) ? List.of(new Alert("a", dice.chance(0.5), dice.pick(0.0, 1.0, 1.1, 97.3))) : List.of();
    }

    /**
     * Checks every result at every time after {@code from} and up to {@code to} at which it or its true value changes. A
     * {@code run} that began without a saved time vouches only from its own first results, as does any for instances that began after its saved time.
     */
    void check(long from, long to, long run) {
        Deque<Written> ticks = kafka.everyTick.stream()
                .sorted(Comparator.comparingLong(written -> written.countsFrom))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Deque<Result> results = new ArrayDeque<>(Audit.standing(kafka.results));
        Map<String, Written> newest = new HashMap<>();
        Map<String, Fraction> values = new HashMap<>();
        Map<String, Claimed> standing = new HashMap<>();
        Set<String> moved = new HashSet<>();
        for (long ts = next(ticks, results); ts <= to; ts = next(ticks, results)) {
            while (!ticks.isEmpty() && ticks.peek().countsFrom == ts) {
                Written tick = ticks.remove();
                double value = newest.merge(tick.tick.item(), tick, BinaryOperator.maxBy(Written.PRECEDENCE))
                        .tick
                        .value();
                values.compute(tick.tick.item(), (item, old) -> Double.isNaN(value) ? null : Fraction.of(value));
                moved.add(tick.tick.item());
            }
            while (!results.isEmpty() && results.peek().ts() == ts) {
                Result result = results.remove();
                standing.compute(
                        result.query(),
                        (id, old) -> result.run() < run && (from == TickClock.NONE || result.instance() != null)
                                ? null
                                : claimed(result));
            }
            Book.World now = new Book.World(ts, newest, values);
            for (Claimed claimed : ts > from ? standing.values() : List.<Claimed>of()) {
                ExactFormula formula = claimed.known().formula();
                if (formula == null || claimed.result().ts() == ts || !Collections.disjoint(moved, formula.items())) {
                    judge(claimed, claimed.known().truthOf(claimed.result().query(), now), newest, ts);
                }
            }
            moved.clear();
        }
        world = new Book.World(to - 1, newest, values);
    }

    /** Checks that each query's last result answers what the file and the queries topic now say. */
    void checkLastResults(List<Query> file, long run) {
        Map<String, QueryChange> wanted = new HashMap<>();
        file.forEach(query -> wanted.put(query.id(), QueryChange.put(query)));
        for (QueryChange record : kafka.queries) {
            QueryChange old = wanted.get(record.id());
            if (record.refused() == null) {
                wanted.compute(record.id(), (id, any) -> record.query() == null ? null : record);
            } else if (old != null) {
                wanted.put(record.id(), new QueryChange(record.id(), old.query(), record.refused()));
            }
        }
        boolean knowsAllRows = !conditions.lossy() && conditions.room() > 1;
        for (QueryChange change : List.copyOf(wanted.values())) {
            Book.Drawn family = requireNonNull(byDigest.get(Digest.of(requireNonNull(change.query()))))
                    .family();
            if (family != null) {
                wanted.remove(change.id());
                family.instances(world).keySet().stream()
                        .filter(id -> knowsAllRows || !id.matches(".*\\.\\d+"))
                        .forEach(id -> wanted.put(id, change));
            }
        }
        Map<String, QueryChange> answered = new HashMap<>();
        for (Result result : Audit.standing(kafka.results)) {
            answered.compute(
                    result.query(),
                    (id, old) -> result.status() == Result.Status.REMOVED
                                    || (result.instance() != null
                                            && (result.run() < run || (!knowsAllRows && id.matches(".*\\.\\d+"))))
                            ? null
                            : new QueryChange(id, known(result).query(), result.refused()));
        }
        if (!describe(wanted).equals(describe(answered))) {
            throw new Broken("the queries are " + describe(wanted) + ", and the results answer " + describe(answered));
        }
    }

    long checks() {
        return checks;
    }

    long instanceChecks() {
        return instanceChecks;
    }

    long okChecks() {
        return okChecks;
    }

    private static Map<String, String> describe(Map<String, QueryChange> queries) {
        Map<String, String> described = new TreeMap<>();
        queries.forEach(
                (id, change) -> described.put(id, Digest.of(requireNonNull(change.query())) + " " + change.refused()));
        return described;
    }

    private static long next(Deque<Written> ticks, Deque<Result> results) {
        return Math.min(
                ticks.isEmpty() ? Long.MAX_VALUE : ticks.peek().countsFrom,
                results.isEmpty() ? Long.MAX_VALUE : results.peek().ts());
    }

    /** What a result claims, if anything. One that says that ticks are missing cannot be held to them. */
    private @Nullable Claimed claimed(Result result) {
        boolean missesTicks = result.fault() != null
                && result.status() == Result.Status.STALE
                && !result.fault().reason().equals("an item has been silent for too long")
                && (conditions.lossy() || conditions.room() == 1);
        if (!result.hasValue() || missesTicks) {
            return null;
        }
        if (result.status() == Result.Status.OK
                && result.error() > known(result).query().bound().at(result.value())) {
            throw new Broken("the error is above the bound: " + result);
        }
        Fraction value = Fraction.of(result.value());
        Fraction error = Fraction.of(result.error());
        return new Claimed(result, known(result), value.minus(error), value.plus(error));
    }

    private Known known(Result result) {
        return requireNonNull(byDigest.get(result.digest()));
    }

    private void judge(Claimed claimed, @Nullable Fraction truth, Map<String, Written> newest, long ts) {
        checks++;
        instanceChecks += claimed.known().family() == null ? 0 : 1;
        okChecks += claimed.result().status() == Result.Status.OK ? 1 : 0;
        if (truth == null || claimed.low().isAbove(truth) || truth.isAbove(claimed.high())) {
            ExactFormula formula = claimed.known().formula();
            throw new Broken("at %d this is false of %s: %s%nThe ticks are %s"
                    .formatted(
                            ts,
                            claimed.known().query(),
                            claimed.result(),
                            formula == null
                                    ? newest.values()
                                    : formula.items().stream().map(newest::get).toList()));
        }
        for (Alert alert : claimed.known().query().alerts()) {
            Fraction threshold = Fraction.of(alert.threshold());
            boolean past = alert.above() ? truth.isAbove(threshold) : threshold.isAbove(truth);
            if (claimed.result().alerts().get(alert.name()) == (past ? Alert.Verdict.NO : Alert.Verdict.YES)) {
                throw new Broken("at %d the verdict is wrong: %s".formatted(ts, claimed.result()));
            }
        }
    }
}
