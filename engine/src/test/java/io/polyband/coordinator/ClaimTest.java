package io.polyband.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.expression.ExactFormula;
import io.polyband.expression.Extremes;
import io.polyband.expression.Rational;
import io.polyband.filter.Statement;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What is published is finite and true in exact arithmetic, with no tolerance. */
class ClaimTest {
    private final Random random = new Random(2);

    @Test
    void aBoundBeyondTheLargestDoubleGivesAFiniteError() {
        List<Result> results = new ArrayList<>();
        Coordinator coordinator = new Coordinator(results::add);
        coordinator.put(Query.of("q", "x", new Bound(150, 0)));
        coordinator.accept(new Statement("x", 1, Statement.Kind.REFRESH, 1.7e308, 0, false, 1));
        coordinator.publish(1);

        assertThat(results).singleElement().satisfies(result -> {
            assertThat(result.status()).isEqualTo(Result.Status.OK);
            assertThat(result.value()).isEqualTo(1.7e308);
            assertThat(result.value() + result.error()).isFinite();
        });
    }

    @Test
    void theStandingResultCoversEveryValueThatTheStatementsAllowAndItsVerdictsAreRight() {
        int claims = 0;
        int verdicts = 0;
        for (int attempt = 0; attempt < 3_000; attempt++) {
            ExactFormula formula = ExactFormula.next(random);
            Map<String, Double> values = new HashMap<>();
            Query query = query(formula, values);
            List<Result> results = new ArrayList<>();
            Coordinator coordinator = new Coordinator(results::add);
            coordinator.put(query);
            Map<String, Double> point = new HashMap<>();
            for (int ts = 0; ts < 4; ts++) {
                for (String item : query.compile().items()) {
                    Statement statement = statement(item, ts, values.get(item));
                    coordinator.accept(statement);
                    point.put(item, Extremes.within(statement.low(), statement.high(), random));
                }
                coordinator.publish(ts);
                Result result = results.get(results.size() - 1);
                if (result.hasValue()) {
                    verdicts += check(query, result, formula.at(point));
                    claims++;
                }
            }
        }
        assertThat(claims).isGreaterThan(7_000);
        assertThat(verdicts).isGreaterThan(7_000);
    }

    /** Chooses the items' values too, and puts one threshold at or beside the formula's value there. */
    private Query query(ExactFormula formula, Map<String, Double> values) {
        Bound bound = random.nextBoolean()
                ? new Bound(Math.pow(10, random.nextDouble(-14, 4)), 0)
                : Bound.absolute(Math.max(Double.MIN_VALUE, Math.abs(Extremes.next(random))));
        Query plain = new Query("q", formula.text(), bound, null, List.of());
        List<String> items = plain.compile().items();
        items.forEach(item -> values.put(item, Extremes.next(random)));
        double value =
                plain.compile().valueAt(items.stream().mapToDouble(values::get).toArray());
        double near = value + (random.nextInt(3) - 1) * Extremes.bandFor(value, random);
        List<Alert> alerts = List.of(
                new Alert("near", random.nextBoolean(), Double.isFinite(near) ? near : 0),
                new Alert("any", random.nextBoolean(), Extremes.next(random)));
        return new Query("q", formula.text(), bound, null, random.nextInt(4) == 0 ? List.of() : alerts);
    }

    private Statement statement(String item, int ts, double around) {
        double value = around - Math.signum(around) * Extremes.bandFor(around, random);
        return new Statement(item, ts, Statement.Kind.REFRESH, value, Extremes.bandFor(value, random), false, 1);
    }

    /** Returns how many verdicts were decided. */
    private static int check(Query query, Result result, Rational truth) {
        assertThat(result.value()).as("%s: %s", query, result).isFinite();
        assertThat(result.error()).as("%s: %s", query, result).isFinite();
        assertThat(truth.minus(Rational.of(result.value())).abs())
                .as("%s: %s", query, result)
                .isLessThanOrEqualTo(Rational.of(result.error()));
        assertThat(result.status() != Result.Status.OK
                        || result.error() <= query.bound().at(result.value()))
                .isTrue();
        int decided = 0;
        for (Alert alert : query.alerts()) {
            Alert.Verdict verdict = result.alerts().get(alert.name());
            if (verdict != Alert.Verdict.UNCERTAIN) {
                int side = truth.compareTo(Rational.of(alert.threshold()));
                assertThat(verdict == Alert.Verdict.YES)
                        .as("%s: %s", query, result)
                        .isEqualTo(alert.above() ? side > 0 : side < 0);
                decided++;
            }
        }
        return decided;
    }
}
