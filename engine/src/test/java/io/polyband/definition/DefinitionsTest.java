package io.polyband.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionsTest {
    private static final Definitions SOURCE_FORMULAS = definitions(
            "{c}USD",
            "1/`USD{c}`",
            "USDUSD",
            "1",
            "EURUSD.mid",
            "7",
            "{s}.mid",
            "(`{s}.bid` + `{s}.ask`)/2",
            "strike.{k}",
            "{k}*2",
            "hot",
            "t > 80");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {pump}.volts      | p1.volts      | {pump=p1}
            {pump}.volts      | a.b.volts     |
            {pump}.volts      | .volts        |
            site/{a}/{b}      | site/x/y/z    | {a=x, b=y/z}
            {a}-{a}.spread    | x-x.spread    | {a=x}
            {a}-{a}.spread    | x-y.spread    |
            {c}USD            | RUBUSD        |
            {not a word}      | {not a word}  | {}
            """)
    void aPlaceholderMatchesUpToTheCharacterThatFollowsIt(String template, String name, String values) {
        Map<String, String> match = new Template(template).match(name);

        assertThat(match == null ? null : new TreeMap<>(match).toString()).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            USDUSD + JPYUSD       | 1 + 1/USDJPY
            EURUSD.mid*SAP.mid    | 7*((SAP.bid + SAP.ask)/2)
            strike.50             | 50*2
            if(hot, 1, `{x}`)     | if(80 < t, 1, `{x}`)
            """)
    void anExactNameBeatsAPatternAndOtherBracesAreText(String formula, String opened) {
        assertThat(SOURCE_FORMULAS.open(Parser.parse(formula), Map.of()).text()).isEqualTo(opened);
    }

    @Test
    void aCellIsNeverReadAsAFormulaOrAsAPlaceholder() {
        Expression filled = SOURCE_FORMULAS.open(Parser.parseFamily("`{a}` * {n}"), Map.of("a", "x` + `{n}", "n", "2"));

        assertThat(Formula.of(Parser.parsePrinted(filled.text())).items()).containsExactly("x` + `{n}");
        assertThatThrownBy(() -> SOURCE_FORMULAS.open(Parser.parseFamily("{n}"), Map.of("n", "1+1")))
                .hasMessage("'n' is '1+1', which is not a number");
    }

    @Test
    void aCircleIsNamedWhetherItRepeatsOrGrows() {
        Definitions repeating = definitions("a", "b + 1", "b", "2*a");
        Definitions growing = definitions("{x}", "`{x}.raw`");

        assertThatThrownBy(() -> repeating.check(repeating.written().get(0)))
                .hasMessageContaining("circle: a -> b -> a");
        assertThatThrownBy(() -> growing.check(growing.written().get(0))).hasMessageContaining("circle");
    }

    @Test
    void definitionsThatDoubleAtEachStepAreRefusedQuickly() {
        Definitions doubling = definitions(IntStream.range(0, 45)
                .boxed()
                .flatMap(step -> Stream.of("d" + step, "d%1$d + d%1$d".formatted(step + 1)))
                .toArray(String[]::new));

        assertThatThrownBy(() -> doubling.check(doubling.written().get(0))).hasMessageContaining("too large");
    }

    @Test
    void aSourceComputesOneItemForEachWayToFillThePattern() {
        Derivation source = new Derivation(
                new Definitions(List.of(Definition.of("{d}.kw", "`{d}.volts` * `{d}.amps` * scale", true))).recipes());
        List<String> said = new ArrayList<>();

        Stream.of("scale=2", "a.volts=3", "a.amps=4", "a.kw=99", "scale=1")
                .map(tick -> tick.split("=", -1))
                .forEach(tick -> source.accept(
                        tick[0], Double.parseDouble(tick[1]), (item, value) -> said.add(item + "=" + value)));

        assertThat(said)
                .filteredOn(tick -> tick.startsWith("a.kw"))
                .containsExactly("a.kw=NaN", "a.kw=24.0", "a.kw=12.0");
    }

    @Test
    void aSourceIsGivenTheDefinitionsThatItsOwnUseAndNoOthers() {
        Recipes recipes = new Definitions(List.of(
                        Definition.of("{d}.kw", "`{d}.volts` * `{d}.gain`", true),
                        Definition.of("{d}.gain", "1", false),
                        Definition.of("old.gain", "2", false),
                        Definition.of("margin", "0.3", false),
                        Definition.of("x{n}", "`raw{n}` * {n}", true)))
                .recipes();

        assertThat(recipes.all()).extracting(Recipes.Recipe::name).doesNotContain("margin");
        assertThat(recipes.formulaOf("a.kw")).hasToString("$a.volts 1.0 *");
        assertThat(recipes.formulaOf("old.kw")).hasToString("$old.volts 2.0 *");
        assertThat(recipes.formulaOf("x12")).hasToString("$raw12 12.0 *");
    }

    private static Definitions definitions(String... pairs) {
        return new Definitions(IntStream.range(0, pairs.length / 2)
                .mapToObj(pair -> Definition.of(pairs[2 * pair], pairs[2 * pair + 1], false))
                .toList());
    }
}
