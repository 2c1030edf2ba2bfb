package io.polyband.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.definition.Recipes;
import io.polyband.filter.Band;
import io.polyband.filter.SourceFilter;
import io.polyband.filter.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReporterTest {

    @Test
    void anInputsBandFromBeforeTheFormulasIsLeftOverFromAQueryThatHasMoved() {
        List<Tick> said = new ArrayList<>();
        Reporter reporter = new Reporter(new SourceFilter(1_000, said::add));
        Recipes recipes = new Definitions(List.of(Definition.of("sum", "old + young", true))).recipes();
        reporter.take(Advice.band("old", Band.fixed(1), 99));
        reporter.take(Advice.band("young", Band.fixed(1), 101));
        reporter.take(Advice.formulas(new Advice.Formulas(recipes, ""), 100));

        reporter.offer(Map.of("old", 1.0, "young", 1.0), 0);
        said.clear();
        reporter.offer(Map.of("old", 5.0, "young", 5.0), 1);

        assertThat(said).extracting(Tick::item).containsExactly("young", "sum");
    }
}
