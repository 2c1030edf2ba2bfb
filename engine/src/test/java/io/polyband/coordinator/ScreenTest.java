package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.expression.Formula;
import io.polyband.expression.Products;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The screen must never clear a query whose result no longer covers a corner of its items' bands, in exact arithmetic. */
class ScreenTest {
    private static final int ITEMS = 6;

    private record Term(double weight, int first, int second) {}

    @ParameterizedTest
    @ValueSource(doubles = {1e-200, 1e-79, 1e-3, 1, 1e9, 1e79, 1e120})
    void everyStandingResultCoversEveryCorner(double scale) {
        Random random = new Random(1);
        Map<String, Result> standing = new HashMap<>();
        List<Result> published = new ArrayList<>();
        Coordinator coordinator = new Coordinator(result -> {
            standing.put(result.query(), result);
            published.add(result);
        });
        Map<String, List<Term>> queries = new HashMap<>();
        Statement[] stated = new Statement[ITEMS];
        int checked = 0;
        for (int ts = 0; ts < 3_000; ts++) {
            if (random.nextInt(30) == 0) {
                String id = "q" + random.nextInt(5);
                queries.put(
                        id,
                        Stream.generate(() -> term(random))
                                .limit(1 + random.nextInt(4))
                                .toList());
                coordinator.put(Query.of(id, text(queries.get(id)), new Bound(random.nextBoolean() ? 5 : 1e-9, 0)));
            }
            int item = ts < ITEMS ? ts : random.nextInt(ITEMS);
            stated[item] = next(stated[item], item, ts, scale, random);
            coordinator.accept(stated[item]);
            coordinator.publish(ts);
            for (Map.Entry<String, List<Term>> query : queries.entrySet()) {
                Result result = requireNonNull(standing.get(query.getKey()));
                if (ts >= ITEMS && result.hasValue()) {
                    checked++;
                    assertThat(valueAtCorner(query.getValue(), stated, random.nextInt())
                                    .subtract(new BigDecimal(result.value()))
                                    .abs())
                            .isLessThanOrEqualTo(new BigDecimal(result.error()));
                }
            }
        }
        assertThat(checked).isGreaterThan(10_000).isGreaterThan(published.size());
    }

    @Test
    void aSumOfProductsIsScreenedAndNothingElse() {
        assertThat(List.of("x", "3*x*y - z/4 + 1", "-(x*y + 2*z)/1000", "x*y + x*z"))
                .allMatch(text -> Products.of(Formula.parse(text)) != null);
        assertThat(List.of("x*x", "x*y*z", "x/y", "x*(y + z)", "abs(x)", "x/0", "1e200*x"))
                .allMatch(text -> Products.of(Formula.parse(text)) == null);
    }

    private static Statement next(@Nullable Statement last, int item, long ts, double scale, Random random) {
        double step = Math.pow(10, -2 - random.nextInt(12));
        double value = last == null || random.nextInt(200) == 0
                ? scale * random.nextGaussian()
                : last.value() * (1 + step * random.nextGaussian());
        return new Statement(
                "i" + item,
                ts,
                Statement.Kind.REFRESH,
                value,
                random.nextInt(4) == 0 ? 0 : Math.abs(value) * step,
                false,
                1);
    }

    private static Term term(Random random) {
        int first = random.nextInt(ITEMS);
        return new Term(random.nextGaussian(), first, (first + 1 + random.nextInt(ITEMS - 1)) % ITEMS);
    }

    private static String text(List<Term> terms) {
        return terms.stream()
                .map(term -> term.weight() + "*i" + term.first() + "*i" + term.second())
                .collect(Collectors.joining(" + "));
    }

    private static BigDecimal valueAtCorner(List<Term> terms, Statement[] stated, int corner) {
        IntFunction<BigDecimal> end =
                item -> new BigDecimal((corner >> item & 1) == 0 ? stated[item].low() : stated[item].high());
        return terms.stream()
                .map(term -> new BigDecimal(term.weight())
                        .multiply(end.apply(term.first()))
                        .multiply(end.apply(term.second())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
