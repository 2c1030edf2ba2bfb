package io.polyband.it.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Tick;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Audits of topics whose ticks were refused, deleted or skipped. */
class MissingTicksTest extends AuditFixture {
    @Test
    void aRecordSetAsideAsTooFarAheadIsNoTickAndOneTooFarBehindIs() throws IOException {
        configure(ONE_QUERY + "kafka: {partitions: 1}");
        topics.send(new Tick("x", 1_000, 5));
        topics.send(new Tick("x", 2_000, 999));
        topics.send(new Tick("x", 3_000, 77));
        String letter = "{'reason':'%s','topic':'" + Topic.TICKS.of(config.name()) + "','partition':0,'offset':%d}";
        send(Topic.DEAD_LETTERS, null, letter.formatted("further behind than ticks.max-behind allows", 2));
        send(Topic.DEAD_LETTERS, null, letter.formatted("further ahead than ticks.max-ahead allows", 1));
        publish("q", 1_000, 5, "");
        reach(4_000, 0);

        assertThat(audit().rows("falseStretches", "from", "trueValue")).containsExactly("3000 77.0");
    }

    @Test
    void aRecordThatOnlyAnEarlierRunSetAsideMayHaveBeenTakenByALaterOne() throws IOException {
        configure(ONE_QUERY + "kafka: {partitions: 1}");
        topics.send(new Tick("x", 1_000, 5));
        topics.send(new Tick("x", 2_000, 999));
        String letter = "{'reason':'ticks.max-ahead','topic':'%s','partition':0,'offset':1}";
        send(Topic.DEAD_LETTERS, null, letter.formatted(Topic.TICKS.of(config.name())));
        publish("q", 1_000, 5, "");
        publish("q", 2_000, 999, "");
        long tomorrow = System.currentTimeMillis() + 86_400_000;
        reach(4_000, tomorrow);

        assertThat(audit().rows("uncheckedStretches", "from", "reason")).containsExactly("2000 ticks-gone");
    }

    @Test
    void whereRetentionHasDeletedTicksResultsAreUncheckedUntilEveryItemHasTickedAgain() throws Exception {
        configure(SUM + "kafka: {partitions: 1}");
        topics.send(new Tick("y", 1_000, 1));
        topics.send(new Tick("x", 2_100, 10));
        // What is left begins with a tick that is older than one that is gone.
        topics.send(new Tick("x", 2_000, 500));
        topics.send(new Tick("y", 3_000, 2));
        topics.send(new Tick("x", 4_000, 10));
        topics.send(new Tick("x", 5_000, 30));
        publish("q", 2_100, 11, "");
        reach(6_000, 0);
        delete(Topic.TICKS, 0, 2);

        Audited audit = audit();

        assertThat(audit.rows("uncheckedStretches", "from", "to", "reason")).containsExactly("2000 4000 ticks-gone");
        assertThat(audit.rows("falseStretches", "from", "trueValue")).containsExactly("5000 32.0");
    }

    @Test
    void anItemWithoutAKeyIsUnknownWhileAnyPartitionMayHaveLostItsTicks() throws Exception {
        configure(ONE_QUERY + "kafka: {partitions: 2}");
        String ticks = Topic.TICKS.of(config.name());
        write(ticks, 0, null, "{'item':'x','ts':1000,'value':1}");
        write(ticks, 1, null, "{'item':'x','ts':2000,'value':20}");
        write(ticks, 1, null, "{'item':'x','ts':3000,'value':30}");
        write(ticks, 0, null, "{'item':'x','ts':4000,'value':40}");
        for (int step = 1; step <= 4; step++) {
            publish("q", step * 1_000L, step == 1 ? 1 : step * 10, "");
        }
        reach(5_000, 0);
        delete(Topic.TICKS, 1, 1);

        Audited audit = audit();

        assertThat(audit.status()).as(audit.err()).isZero();
        assertThat(audit.rows("uncheckedStretches", "from", "to")).containsExactly("1000 4000");
    }

    @Test
    void ticksThatTheJobWasToldToSkipFalsifyNothing() throws Exception {
        configure(SUM + "kafka: {partitions: 1}");
        String ticks = Topic.TICKS.of(config.name());
        long now = System.currentTimeMillis();
        write(ticks, 0, now - MINUTE, "{'item':'x','ts':1000,'value':99}");
        write(ticks, 0, now - MINUTE, "{'item':'y','ts':1000,'value':99}");
        write(ticks, 0, now, "{'item':'x','ts':2000,'value':1}");
        write(ticks, 0, now, "{'item':'y','ts':3000,'value':2}");
        publish("q", 2_000, 7, "");
        publish("q", 3_000, 3, "");
        reach(4_000, 0);

        assertThat(audit().status()).isOne();
        for (Object start : List.of(now - 1, "latest")) {
            Audited audit = audit("--set", "ticks.start=" + start);
            assertThat(audit.status()).as(audit.err()).isZero();
            assertThat(audit.rows("uncheckedStretches", "to", "reason")).containsExactly("3000 ticks-gone");
        }
    }
}
