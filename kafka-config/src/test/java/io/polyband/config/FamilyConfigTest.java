package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.definition.Definition;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FamilyConfigTest {
    private static final String TABLES = "tables: [{id: t, topic: rows, key: k}]\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            expression: "sum(x)"                                | only a query with 'from' has
            expression: "x", missing: skip                      | only a query with 'from' has 'missing'
            expression: "sum(max(`{a}`))", from: ticks          | aggregates do not nest
            expression: "sum({n} * `{a}.v`)", from: ticks       | unknown column {n}
            expression: "sum(`{a}.v` * `{b}.w`)", from: ticks   | must show all placeholders: a, b
            expression: "sum(`{a}{b}`)", from: ticks            | put a character between them
            expression: "count()", from: ticks                  | must show all placeholders
            expression: "count()", from: u                      | there is no table 'u'; the tables are t
            expression: "count()", from: t, forget-after: 1h    | only rows from ticks are forgotten
            expression: "sum(if(x, 1, 2))", from: t             | x is no test
            expression: "count()", from: t, alerts: [{name: a, above: "x*{n}"}] | no item or aggregate
            expression: "x", alerts: [{name: a, above: "{n}"}]  | expected a number
            expression: "x", summaries: {every: 7h}             | divide a day
            expression: "x", effectiveAt: 5                     | unknown key 'effectiveAt'
            """)
    void aMistakeInAQueryIsRefusedWithItsLine(String fields, String message) {
        assertThatThrownBy(
                        () -> ConfigFile.parse(TABLES + "queries:\n  - {id: q, bound: 1, " + fields + "}", List.of()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("configuration:3", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            definitions: {a: b + 1, b: 2*a}                      | definitions.a: the definitions form a circle: a -> b -> a
            definitions: {"{s}.mid": "`{t}.bid`"}                | {t} is not a placeholder
            definitions: {total: "sum(x)"}                       | cannot hold an aggregate
            tables: [{id: ticks, file: a.csv, key: k}]           | 'ticks' is taken
            tables: [{id: t, file: a.csv, topic: a, key: k}]     | give one of
            tables: [{id: t, topic: polyband.results, key: k}]   | already this job's own
            tables: [{id: t, key: k, jdbc: {url: "jdbc:postgresql://h/d", query: q}}] | 'every' is missing
            ticks: {sessions: {"*": "9 to 5"}}                   | expected days, hours and a zone
            """)
    void aMistakeInAnotherSectionIsToo(String section, String message) {
        assertThatThrownBy(() -> ConfigFile.parse("queries: []\n" + section, List.of()))
                .hasMessageContainingAll("configuration:2", message);
    }

    @Test
    void aLiveFamilyReadsBackAsItWasWritten() {
        Config config = ConfigFile.parse(TABLES + """
                definitions: {USDUSD: 1, unrelated: 2}
                queries:
                  - id: "nav.{k}"
                    from: t
                    expression: "sum({n} * `{currency}USD`)"
                    missing: skip
                    max-rows: 5
                    bound: 1%
                    summaries: {every: 1d, zone: Europe/Berlin}
                    alerts: [{name: low, below: "0.8 * {limit}", when-stale: last}]
                """, List.of());
        Query family = config.queries().get(0).withEffectiveAt(1_700_000_000_000L);

        assertThat(QueryJson.read(family.id(), QueryJson.write(family), config.vocabulary()))
                .isEqualTo(family);
        assertThat(family.from().definitions()).map(Definition::name).containsExactly("USDUSD");
    }

    @Test
    void aDatabasesAddressAndPasswordAreNeverPrinted() {
        Config config = ConfigFile.parse("""
                queries: []
                tables: [{id: t, key: k, every: 1s, jdbc: {url: "jdbc:postgresql://h/d?password=one", password: two, query: q}}]
                """, List.of());

        assertThat(config + " " + config.tables()).doesNotContain("=one", "two");
    }
}
