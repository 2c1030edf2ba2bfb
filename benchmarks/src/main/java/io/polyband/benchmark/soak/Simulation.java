package io.polyband.benchmark.soak;

import io.polyband.clock.TickClock;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One seed's story: up to a minute of trouble, then a calm in which the clock must catch up, then silence in which it
 * must come to rest. Results are checked before each restore, since that voids some, and at the end.
 */
final class Simulation {
    private static final long CALM_STEP_MS = 100;

    /** Long enough for a pause to end, for the grace after it, and for the clock to give up on a stopped source. */
    private static final long CALM_MS = 60_000;

    /** How often something was checked or happened, so that a soak shows what it has tried. */
    enum Count {
        CHECKS,
        OK_CHECKS,
        PUNCTUAL_TICKS,
        OTHER_TICKS,
        PAUSES,
        RESTORES,
        RESCALINGS,
        OLD_RUNS_WOKEN,
        PARTITIONS_ADDED,
        LOSSES,
        QUERY_CHANGES,
        CHECKS_OF_INSTANCES,
        ROW_CHANGES
    }

    private final Dice dice;
    private final Conditions conditions;
    private final MadeUpKafka kafka;
    private final Feeds feeds;
    private final Oracle oracle;
    private final List<Query> file = new ArrayList<>();
    private final Map<Count, Long> counts = new EnumMap<>(Count.class);
    private final List<JobRun> frozen = new ArrayList<>();
    private Checkpoint saved = new Checkpoint();
    private long restoredAt = TickClock.NONE;
    private JobRun job;

    private Simulation(long seed) {
        dice = new Dice(seed);
        conditions = Conditions.draw(dice);
        kafka = new MadeUpKafka(conditions.lateness().size(), dice);
        feeds = new Feeds(conditions, kafka, dice);
        oracle = new Oracle(conditions, kafka, dice);
        // The other items are read only by live queries, if at all.
        List<String> fileItems =
                conditions.items().subList(0, conditions.items().size() / 2);
        for (long number = dice.between(1, 30); number > 0; number--) {
            file.add(oracle.draw("file" + number, fileItems));
        }
        Stream.of("book.{desk}", "item.{n}", "whole")
                .filter(id -> dice.chance(0.5))
                .forEach(id -> file.add(oracle.drawFamily(id)));
        job = new JobRun(new Task.Setting(conditions, kafka, dice), file, saved);
    }

    /** Runs a seed, which always tells the same story, and throws if the protocol breaks. */
    static Map<Count, Long> run(long seed) {
        Simulation simulation = new Simulation(seed);
        simulation.trouble();
        simulation.calm();
        simulation.silence();
        simulation.counts.put(Count.CHECKS, simulation.oracle.checks());
        simulation.counts.put(Count.CHECKS_OF_INSTANCES, simulation.oracle.instanceChecks());
        simulation.counts.put(Count.OK_CHECKS, simulation.oracle.okChecks());
        simulation.kafka.everyTick.forEach(tick -> simulation.count(
                tick.row != null ? Count.ROW_CHANGES : tick.punctual ? Count.PUNCTUAL_TICKS : Count.OTHER_TICKS));
        return simulation.counts;
    }

    private void trouble() {
        for (long end = kafka.now + dice.between(10_000, 60_000); kafka.now < end; ) {
            long millis = dice.between(1, 20);
            feeds.misbehave(millis);
            changeTopics(millis);
            if (dice.happens(millis, 1_500)) {
                changeQuery();
            }
            if (dice.happens(millis, 6_000)) {
                count(Count.PAUSES);
                job.pause(dice.pick(100L, 900L, 3_000L, 8_000L));
            }
            if (dice.happens(millis, 20_000)) {
                restore();
            }
            if (!frozen.isEmpty() && dice.happens(millis, 2_000)) {
                count(Count.OLD_RUNS_WOKEN);
                JobRun old = frozen.remove(0);
                IntStream.range(0, 20).forEach(step -> old.step(millis));
            }
            pass(millis);
        }
    }

    private void calm() {
        for (long end = kafka.now + CALM_MS; kafka.now < end; ) {
            feeds.behave(job.time());
            pass(CALM_STEP_MS);
        }
        long slack = Collections.max(conditions.lateness()) + conditions.idleAfter() + 30 * CALM_STEP_MS;
        if (job.time() < feeds.time() - slack) {
            throw new Broken("the clock stands at " + job.time() + " while ticks come at " + feeds.time());
        }
    }

    private void silence() {
        long newest = feeds.time() - CALM_STEP_MS;
        long end = kafka.now + CALM_MS;
        while (!job.delivered().resting() || job.delivered().time() < newest) {
            if (kafka.now > end) {
                throw new Broken("the job does not come to rest at " + newest + ": " + job.delivered());
            }
            pass(CALM_STEP_MS);
        }
        oracle.check(restoredAt, job.delivered().time() + 1, job.delivered().run());
        oracle.checkLastResults(file, job.delivered().run());
    }

    private void pass(long millis) {
        job.step(millis);
        if (dice.happens(millis, 3_000)) {
            saved = job.checkpoint();
        }
        kafka.now += millis;
    }

    private void restore() {
        count(Count.RESTORES);
        oracle.check(restoredAt, job.delivered().time(), job.delivered().run());
        restoredAt = saved.time;
        job.replace();
        kafka.rewind(saved);
        // Under exactly-once the broker fences an old run.
        if (!conditions.exactlyOnce()) {
            frozen.add(job);
        }
        kafka.now++;
        int shards = job.shards();
        job = new JobRun(new Task.Setting(conditions, kafka, dice), file, saved);
        if (job.shards() != shards) {
            count(Count.RESCALINGS);
        }
        if (dice.chance(0.5)) {
            job.pause(dice.between(0, 8_000));
        }
    }

    private void changeTopics(long millis) {
        int topic = (int) dice.between(0, conditions.lateness().size() - 1);
        if (!conditions.lossy() && dice.happens(millis, 30_000)) {
            count(Count.PARTITIONS_ADDED);
            kafka.addPartition(topic);
        } else if (conditions.lossy() && dice.happens(millis, 30_000)) {
            count(Count.LOSSES);
            kafka.remake(topic, (int) dice.between(1, 4));
        } else if (conditions.lossy() && dice.happens(millis, 5_000)) {
            count(Count.LOSSES);
            MadeUpKafka.Log log = kafka.log(dice.oneOf(kafka.tickRanks()));
            log.start = (int) dice.pick((long) log.ticks.size(), dice.between(log.start, log.ticks.size()))
                    .longValue();
        }
    }

    private void changeQuery() {
        count(Count.QUERY_CHANGES);
        boolean family = dice.chance(0.3);
        String id = family ? dice.oneOf(Book.LIVE_IDS) : "live" + dice.between(0, 7);
        Query query = family ? oracle.drawFamily(id) : oracle.draw(id, conditions.items());
        QueryChange put = QueryChange.put(
                dice.chance(0.2) ? query.withEffectiveAt(feeds.time() + dice.between(-1_000, 3_000)) : query);
        kafka.queries.add(dice.pick(put, put, put, QueryChange.remove(id), QueryChange.refuse(id, "at " + kafka.now)));
    }

    private void count(Count what) {
        counts.merge(what, 1L, Long::sum);
    }
}
