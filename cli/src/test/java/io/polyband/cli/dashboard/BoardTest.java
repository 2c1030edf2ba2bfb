package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.ConfigFile;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.delivery.Totals;
import io.polyband.family.Family;
import io.polyband.record.Cost;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;

class BoardTest {
    private final Board board =
            new Board(ConfigFile.parse("queries: [{id: file, expression: a*b, bound: 1}]", List.of()));

    private void send(Topic topic, String key, String json) {
        board.accept(
                topic,
                key.getBytes(UTF_8),
                json == null ? null : json.replace('\'', '"').getBytes(UTF_8));
    }

    private void result(String query, long ts, String rest) {
        send(Topic.RESULTS, query, "{'query':'" + query + "','ts':" + ts + "," + rest + "}");
    }

    private JsonNode state(String parameters) {
        return board.state(Selection.parse(parameters));
    }

    @Test
    void aResultVoidsThoseWithTheSameOrALaterTime() {
        result("file", 10, "'status':'unknown'");
        result("file", 20, "'status':'ok','value':2,'error':1");
        result("file", 30, "'status':'ok','value':3,'error':1");
        result("file", 20, "'status':'ok','value':4,'error':0.5");

        assertThat(state("").at("/selected/history")).hasToString("[[10],[20,4.0,0.5]]");
    }

    @Test
    void thePlotBreaksWhereTheQueryWasReplaced() {
        result("file", 10, "'status':'ok','value':2,'error':1,'revision':'r1'");
        result("file", 20, "'status':'ok','value':3,'error':1,'revision':'r1'");
        result("file", 30, "'status':'ok','value':900,'error':1,'revision':'r2'");

        assertThat(state("").at("/selected/breaks")).hasToString("[{\"ts\":30,\"label\":\"revision r2\"}]");
    }

    private void reach(long time, long run) {
        board.accept(Topic.STATS, null, new Stats(Totals.ZERO, 0, 0, Cost.ZERO, time, false, run, 0, 0, null).toJson());
        board.mark();
        board.settle();
    }

    @Test
    void aQueryIsNotListedBeforeItsTime() {
        send(Topic.QUERIES, "later", "{'expression':'c','bound':1,'effectiveAt':1739457060000}");
        reach(1_739_457_000_000L, 1);
        assertThat(state("").at("/queries/rows").findValuesAsText("id")).containsExactly("file");

        reach(1_739_457_060_000L, 1);
        assertThat(state("").at("/queries/rows").findValuesAsText("id")).containsExactly("file", "later");
    }

    @Test
    void whatAnEarlierRunLeftBehindIsNotShownAsOk() {
        result("renamed", 10, "'status':'ok','value':2,'error':1,'run':1");
        result("file", 20, "'status':'ok','value':2,'error':1,'run':2");
        reach(20, 2);

        assertThat(state("").at("/queries/rows").findValuesAsText("id")).containsExactly("file");
        assertThat(board.latestRecord("renamed")).isEmpty();
    }

    @Test
    void anInstanceOfAFamilyThatIsBeingReplacedHasNoRowsOfTheNewOne() {
        String old = "{'expression':'sum(`{site}.{pump}.kw`)','from':'ticks','bound':1}".replace('\'', '"');
        String digest = new Family(QueryJson.read("p.{site}", old.getBytes(UTF_8), Vocabulary.NONE)).digest();
        send(Topic.QUERIES, "p.{site}", old);
        result("p.a", 1, "'status':'ok','value':2,'error':1,'keys':{'site':'a'},'digest':'" + digest + "'");
        send(Topic.ITEM_STATES, "a.b.kw", "{'item':'a.b.kw','ts':1,'value':2,'read':true}");
        send(Topic.ITEM_STATES, "a.volts", "{'item':'a.volts','ts':1,'value':2,'read':true}");
        assertThat(state("selected=p.a").at("/selected/parts/rows")).hasSize(1);

        send(Topic.QUERIES, "p.{site}", "{'expression':'`{site}.volts`','from':'ticks','bound':1}");
        assertThat(state("selected=p.a").at("/selected/parts/rows")).isEmpty();
    }

    @Test
    void thePlotKeepsOnlyTheNewestResults() {
        for (int ts = 1; ts <= 5_000; ts++) {
            result("file", ts, "'status':'ok','value':1,'error':1");
        }

        JsonNode history = state("").at("/selected/history");
        assertThat(history.size()).isBetween(750, 1_000);
        assertThat(history.at("/0/0").asInt()).isEqualTo(5_001 - history.size());
    }

    @Test
    void theQueriesTopicCannotChangeAQueryOfTheFile() {
        send(Topic.QUERIES, "file", "{'expression':'c','bound':1}");
        send(Topic.QUERIES, "file", null);

        assertThat(state("").at("/selected/expression").asText()).isEqualTo("a*b");
    }

    @Test
    void aRemovedQueryLeavesTheListButKeepsItsLastRecord() {
        send(Topic.QUERIES, "live", "{'expression':'c','bound':1}");
        assertThat(state("").at("/queries/rows").findValuesAsText("id")).containsExactly("file", "live");

        assertThat(state("").at("/items/rows").findValuesAsText("item")).containsExactly("a", "b", "c");

        send(Topic.QUERIES, "live", null);
        result("live", 5, "'status':'removed'");

        assertThat(state("").at("/queries/rows").findValuesAsText("id")).containsExactly("file");
        assertThat(state("").at("/items/rows").findValuesAsText("item")).containsExactly("a", "b");
        assertThat(new String(board.latestRecord("live").orElseThrow(), UTF_8)).contains("removed");
    }

    @Test
    void skipsRecordsThatItCannotRead() {
        JsonNode before = state("");
        for (Topic topic :
                List.of(Topic.RESULTS, Topic.QUERIES, Topic.BANDS, Topic.ENRICHED, Topic.DEAD_LETTERS, Topic.STATS)) {
            List.of("", "{'end'", "[]", "{}").forEach(garbage -> send(topic, "x", garbage));
        }
        result("file", 1, "'status':'from-a-later-version'");

        assertThat(state("")).isEqualTo(before);
    }

    @Test
    void theShareSavedLeavesOutUnusedTicksAndTheCostStandsBesideIt() {
        Totals totals = new Totals(1_000, 0, 0, 20, 5, 900);
        board.accept(
                Topic.STATS,
                null,
                new Stats(totals, 3, 1, new Cost(28, 7, 1_500), 0, true, 1, 1_000, 0, null).toJson());

        assertThat(state("").at("/traffic/ticks").asInt()).isEqualTo(100);
        assertThat(state("").at("/traffic/saved").asDouble()).isEqualTo(0.75);
        assertThat(state("").get("cost")).hasToString("{\"messages\":28,\"results\":7,\"bytes\":1500}");
    }

    @Test
    void saysSoWhenTheJobsLastReportIsOld() {
        board.accept(Topic.STATS, null, new Stats(Totals.ZERO, 0, 0, Cost.ZERO, 0, true, 1, 1_000, 0, null).toJson());
        board.setGap(null);

        assertThat(state("").get("trouble").asText()).contains("The job has been silent");
    }
}
