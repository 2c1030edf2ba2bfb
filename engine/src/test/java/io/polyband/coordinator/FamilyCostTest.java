package io.polyband.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.polyband.definition.Definitions;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sizes at which a cost of the whole instance for each change would never come to an end. */
class FamilyCostTest {
    private static final int ROWS = 100_000;

    private final List<Result> results = new ArrayList<>();
    private final Coordinator coordinator = new Coordinator(results::add);
    private long written;

    @ParameterizedTest
    @CsvSource({"sum, 10000000", "max, 200", "avg, 100"})
    void aTradeCostsItsOwnRow(String aggregate, double expected) {
        open(aggregate + "({quantity} * `{symbol}`)", new Bound(1, 0), row -> 1);

        for (int trade = 1; trade <= ROWS; trade++) {
            trade(trade, trade % 2, "1", trade % 2 == 0 ? "2" : "0", trade / 2);
        }

        assertThat(results).allMatch(result -> result.status() == Result.Status.OK);
        assertThat(results.get(results.size() - 1).value()).isCloseTo(expected, withinPercentage(1));
        assertThat(written).isLessThan(10L * 20 * ROWS);
    }

    /** Long and short rows offset each other, so the plain interval is far too wide. */
    @Test
    void aHedgedSumIsNarrowedOnceForManyTrades() {
        open("sum({quantity} * `{symbol}`)", Bound.absolute(5_000), row -> row / 100 % 2 == 0 ? 1 : -1);

        for (int trade = 1; trade <= ROWS / 10; trade++) {
            trade(trade, 0, trade % 2 == 1 ? "1" : "1.5", trade % 2 == 1 ? "1.5" : "1", 0);
        }

        assertThat(results).singleElement().extracting(Result::status).isEqualTo(Result.Status.OK);
    }

    private void open(String formula, Bound bound, IntUnaryOperator quantity) {
        Query family = new Query("all", formula, bound, null, List.of())
                .checked(From.table("book", List.of("key"), false), Definitions.NONE);
        List<Statement> prices = IntStream.range(0, 100)
                .mapToObj(item -> new Statement("s" + item, 0, Statement.Kind.REFRESH, 100, 0.1, false, 1))
                .toList();
        List<RowChange> rows = IntStream.range(0, ROWS)
                .mapToObj(row -> row(0, true, row, Integer.toString(quantity.applyAsInt(row))))
                .toList();
        take(new Step(0, prices, List.of(), FamilyChange.openAll(List.of(family)), rows));
    }

    private void trade(long ts, int half, String before, String after, int number) {
        int row = half * ROWS / 2 + number % (ROWS / 2);
        take(new Step(
                ts, List.of(), List.of(), List.of(), List.of(row(ts, false, row, before), row(ts, true, row, after))));
    }

    private void take(Step step) {
        coordinator.take(step);
        coordinator
                .takeAdvice()
                .forEach(change -> written += change.query().formula().length());
    }

    private static RowChange row(long ts, boolean adds, int row, String quantity) {
        return new RowChange(0, ts, adds, List.of("k" + row, "s" + row % 100, quantity), null, false);
    }
}
