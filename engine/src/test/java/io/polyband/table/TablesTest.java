package io.polyband.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.definition.Definitions;
import io.polyband.family.FamilyChange;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TablesTest {
    private static final Query FAMILY = new Query("q.{desk}", "sum({n})", Bound.absolute(1), null, List.of())
            .checked(From.table("t", List.of("key"), false), Definitions.NONE);

    private final List<String> changes = new ArrayList<>();
    private final Tables tables = new Tables(
            IntStream.range(0, 2),
            identity -> identity.hashCode() & 1,
            (instance, row) -> changes.add("%d %s%s %s%s"
                    .formatted(
                            row.ts(),
                            row.adds() ? "+" : "-",
                            instance,
                            row.fault() != null ? "fault" : row.cells().get(2),
                            row.late() ? " late" : "")));

    @BeforeEach
    void open() {
        tables.change(FamilyChange.openAll(List.of(FAMILY)), 0);
    }

    @Test
    void datedRecordsGoByTimeAndAnOlderOneThatComesLateChangesNothing() {
        offer(0, "key=a desk=x n=2 ts=20");
        offer(0, "key=a desk=x n=1 ts=10");
        offer(0, "key=b desk=x ts=25 deleted=true");
        tables.advance(0, 30);
        offer(0, "key=a desk=x n=9 ts=15");
        offer(0, "key=b desk=x n=9 ts=15");
        offer(0, "key=a desk=y n=3 ts=22");
        tables.advance(31, 40);

        assertThat(changes).containsExactly("10 +q.x 1", "20 -q.x 1", "20 +q.x 2", "31 -q.x 2 late", "31 +q.y 3 late");
    }

    @Test
    void undatedRecordsKeepTheirOrderEvenIfTheirStampsDoNot() {
        offer(20, "key=a desk=x n=1");
        tables.offer(TableRow.forAll("t", TableRow.Kind.TOMBSTONE, 10, new TableRow.Origin(0, "a", false)));
        tables.advance(0, 30);

        assertThat(changes).containsExactly("20 +q.x 1", "20 -q.x 1");
    }

    @Test
    void nothingTakesEffectBeforeItCanBePublished() {
        offer(5, "key=a desk=x n=1");
        tables.advance(11, 10);
        assertThat(changes).isEmpty();

        tables.advance(11, 11);
        assertThat(changes).containsExactly("11 +q.x 1 late");
    }

    @Test
    void aBadRowSpoilsItsInstanceOrElseAllOfThem() {
        offer(1, "key=a desk=x n=1");
        tables.offer(new TableRow(
                "t",
                TableRow.Kind.PUT,
                List.of("a"),
                Map.of("key", "a"),
                2,
                new TableRow.Origin(0, "a", false),
                "no JSON"));
        offer(3, "key=b n=1");
        offer(4, "key=a desk=x n=lots");
        tables.advance(0, 10);

        assertThat(changes)
                .containsExactlyInAnyOrder(
                        "1 +q.x 1", "2 -q.x 1", "2 +q.x fault", "3 +null fault", "4 -q.x fault", "4 +q.x fault");
    }

    @Test
    void aLossSpoilsTheRowsOfItsPartitionAndANewTopicEndsThem() {
        offer(1, "key=a desk=x n=1");
        tables.advance(0, 1);
        for (int partition : List.of(1, 0)) {
            tables.offer(TableRow.forAll(
                    "t", TableRow.Kind.LOSS, TableRow.FROM_START, new TableRow.Origin(partition, null, false)));
            tables.advance(3 - partition, 3 - partition);
        }
        tables.offer(
                TableRow.forAll("t", TableRow.Kind.RESET, TableRow.FROM_START, new TableRow.Origin(0, null, false)));
        tables.advance(4, 4);

        assertThat(changes).containsExactly("1 +q.x 1", "3 -q.x 1", "3 +q.x fault", "4 -q.x fault");
    }

    private void offer(long stamp, String row) {
        Map<String, String> cells = Stream.of(row.split(" ", -1))
                .collect(Collectors.toMap(cell -> cell.split("=", -1)[0], cell -> cell.split("=", -1)[1]));
        tables.offer(TableRows.of(
                "t", List.of(cells.get("key")), cells, stamp, new TableRow.Origin(0, cells.get("key"), false)));
    }
}
