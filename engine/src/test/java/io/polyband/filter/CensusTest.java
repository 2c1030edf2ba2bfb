package io.polyband.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.definition.Definitions;
import io.polyband.family.Family;
import io.polyband.family.RowChange;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CensusTest {
    private static final long FORGET_AFTER = 100;
    private static final int ROOM = 4;

    private final List<Statement> statements = new ArrayList<>();
    private final Filter filter =
            new Filter(new FilterSettings(item -> Filter.NEVER, ROOM, Filter.NEVER), statements::add);
    private final List<RowChange> rows = new ArrayList<>();
    private final Set<String> read = new HashSet<>();

    private void open() {
        Query total = new Query("total", "sum(`{pump}.kw`)", Bound.absolute(1), null, List.of())
                .checked(From.ticks(true, FORGET_AFTER), Definitions.NONE);
        filter.advance(0);
        filter.census().open(Census.Roll.of(0, new Family(total)), new OneShard(), 1);
    }

    @Test
    void aRowEndsAtItsTimeEvenIfItsNextTickIsInTheSameEpoch() {
        open();
        filter.offer(new Tick("a.kw", 10, 1), 0);
        filter.offer(new Tick("a.kw", 500, 1), 0);
        filter.offer(new Tick("a.volts", 20, 1), 0);
        filter.advance(1_000);

        assertThat(rows)
                .extracting(RowChange::ts, RowChange::adds)
                .containsExactly(tuple(10L, true), tuple(110L, false), tuple(500L, true), tuple(600L, false));
    }

    @Test
    void aLossCastsDoubtUntilAnyRowThatItHidWouldHaveBeenForgotten() {
        open();
        filter.lose(List.of(0), 50, Long.MIN_VALUE);
        filter.advance(1_000);

        assertThat(rows)
                .allMatch(RowChange::isDoubt)
                .extracting(RowChange::ts, RowChange::adds)
                .containsExactly(tuple(1L, true), tuple(150L, false));
    }

    @Test
    void devicesThatComeAndGoDoNotPileUp() {
        open();
        for (int pump = 1; pump <= 1_000; pump++) {
            filter.offer(new Tick("p" + pump + ".kw", pump * FORGET_AFTER, 1), 0);
            filter.advance(pump * FORGET_AFTER);
        }

        assertThat(read).contains("p1000.kw").hasSizeLessThanOrEqualTo(ROOM + 1);
        assertThat(rows)
                .noneMatch(RowChange::isDoubt)
                .filteredOn(RowChange::adds)
                .hasSize(1_000);
    }

    @Test
    void aLossThatIsFoundBeforeARestoredFamilyOpensCastsDoubtToo() {
        restore();
        filter.lose(List.of(0), 50, Long.MIN_VALUE);
        open();

        assertThat(rows).singleElement().matches(RowChange::isDoubt);
    }

    @Test
    void devicesThatTickBeforeARestoredFamilyOpensAreNotDropped() {
        restore();
        IntStream.range(0, 3 * ROOM).forEach(pump -> filter.offer(new Tick("p" + pump + ".kw", 10, 1), 0));
        open();
        filter.advance(10);

        assertThat(rows).hasSize(3 * ROOM).noneMatch(RowChange::isDoubt);
    }

    @Test
    void aLateTickOfAnItemThatWasLetGoIsDoubted() {
        open();
        IntStream.rangeClosed(1, 10 * ROOM).forEach(pump -> {
            filter.offer(new Tick("p" + pump + ".kw", pump * FORGET_AFTER, 1), 0);
            filter.advance(pump * FORGET_AFTER);
        });

        filter.offer(new Tick("p1.kw", FORGET_AFTER - 1, 2), 0);

        assertThat(statements)
                .last()
                .extracting(Statement::item, Statement::kind)
                .containsExactly("p1.kw", Statement.Kind.LOST);
    }

    private void restore() {
        filter.restore(new FilterTimes(0, Long.MIN_VALUE, Long.MIN_VALUE, Map.of("{0}.kw", Long.MIN_VALUE)));
    }

    private final class OneShard implements Census.Shards {
        @Override
        public int count() {
            return 1;
        }

        @Override
        public int of(String instance) {
            return 0;
        }

        @Override
        public void subscribe(String item, int shard) {
            read.add(item);
            filter.watch(item);
        }

        @Override
        public void unsubscribe(String item, int shard) {
            read.remove(item);
            filter.unwatch(item);
        }

        @Override
        public int subscriptions(String item) {
            return read.contains(item) ? 1 : 0;
        }

        @Override
        public void send(int shard, RowChange row) {
            rows.add(row);
        }
    }
}
