package io.polyband.epoch;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.definition.Definitions;
import io.polyband.family.FamilyChange;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest {
    private static final Query FAMILY = new Query("p.{i}", "`{i}.x`", Bound.absolute(1), null, List.of())
            .checked(From.ticks(false, From.NEVER), Definitions.NONE);

    private final Catalog catalog = started(Catalog.Saved.NONE);

    @Test
    void aQueryWaitsForItsTimeAlsoThroughARestore() {
        QueryChange later = put("x", 100);
        catalog.accept(later);

        assertThat(catalog.take(99).queries()).isEmpty();
        assertThat(catalog.nextDue()).isEqualTo(100);
        assertThat(started(catalog.state()).take(100).queries()).containsExactly(later);
    }

    @Test
    void aRecordCancelsThoseThatAreDueNoSooner() {
        List<QueryChange> records = List.of(put("first", 100), put("cancelled", 300), put("second", 200));
        records.forEach(catalog::accept);

        assertThat(catalog.take(1).queries()).isEmpty();
        assertThat(catalog.take(1_000).queries()).containsExactly(records.get(0), records.get(2));
    }

    @Test
    void aTombstoneLeavesNothingWaiting() {
        catalog.accept(put("x", 100));
        catalog.accept(QueryChange.remove("q"));

        assertThat(catalog.take(1).queries()).last().isEqualTo(QueryChange.remove("q"));
        assertThat(catalog.nextDue()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aFamilyThatHasLeftTheFileIsOpenedOnlyToBeClosed() {
        Catalog before = new Catalog(List.of(FAMILY), List.of(), Catalog.Saved.NONE);
        before.start(null);

        assertThat(started(before.state()).take(1).families())
                .containsExactly(new FamilyChange(0, FAMILY, null), FamilyChange.close(0));
    }

    private static Catalog started(Catalog.Saved saved) {
        Catalog started = new Catalog(List.of(), List.of(), saved);
        started.start(null);
        return started;
    }

    private static QueryChange put(String formula, long at) {
        return QueryChange.put(Query.of("q", formula, Bound.absolute(1)).withEffectiveAt(at));
    }
}
