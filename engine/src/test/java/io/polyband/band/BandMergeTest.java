package io.polyband.band;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BandMergeTest {
    private final List<Double> sent = new ArrayList<>();

    private final BandMerge merge = new BandMerge();

    @Test
    void anItemTakesTheNarrowestProposalOnceAllItsShardsHaveMadeOne() {
        hear(0, 2);
        propose(0, 5.0);
        assertThat(sent).isEmpty();

        propose(1, 3.0);
        propose(0, 4.0);

        assertThat(sent).containsExactly(3.0);
    }

    @Test
    void aSavedBandStandsUntilAllShardsHaveSpokenUnlessOneNeedsItTighter() {
        hear(6, 3);
        propose(0, 9.0);
        merge.retry(60_000, this::send);
        assertThat(sent).isEmpty();

        propose(1, 2.0);

        assertThat(sent).containsExactly(2.0);
    }

    @Test
    void aShardThatLeavesNoLongerHoldsTheBandDownAndTheLastTakesItAway() {
        hear(0, 2);
        propose(0, 5.0);
        propose(1, 3.0);

        hear(3, 1);
        propose(1, null);
        hear(3, 0);
        propose(0, null);

        assertThat(sent).containsExactly(3.0, 5.0, 0.0);
    }

    @Test
    void anItemThatWasUnreadForAMomentIsSentItsBandAgain() {
        hear(0, 1);
        propose(0, 5.0);
        hear(5, 0);
        hear(0, 1);
        propose(0, 5.0);

        assertThat(sent).containsExactly(5.0, 5.0);
    }

    @Test
    void aTighterBandThatItsSourceNeverStatesIsSentAgainUntilItDoes() {
        hear(50, 1);
        propose(0, 2.0);
        merge.retry(1_999, this::send);
        merge.retry(2_000, this::send);
        hear(2, 1);
        merge.retry(60_000, this::send);

        assertThat(sent).containsExactly(2.0, 2.0);
    }

    @Test
    void afterALossEveryBandThatWasChosenIsSentAgain() {
        hear(0, 1);
        merge.resend(-BandMerge.CAUTION_MS, this::send);
        merge.retry(0, this::send);
        propose(0, 5.0);
        hear(5, 1);

        merge.resend(0, this::send);

        assertThat(sent).containsExactly(5.0, 5.0);
    }

    @Test
    void afterALossAWiderBandWaitsForTheOtherMergesAndATighterOneDoesNot() {
        hear(5, 1);
        merge.resend(0, this::send);
        propose(0, 2.0);
        hear(2, 1);
        propose(0, 9.0);
        merge.retry(BandMerge.CAUTION_MS - 1, this::send);
        assertThat(sent).containsExactly(2.0);

        merge.retry(BandMerge.CAUTION_MS, this::send);

        assertThat(sent).containsExactly(2.0, 9.0);
    }

    @Test
    void whenManyBandsAreLateOnlyAFewAreSentAgainAtATimeAndEachGetsItsTurn() {
        for (int item = 0; item < 2 * BandMerge.MOST_RETRIES; item++) {
            merge.hear(new Statement("x" + item, 1, Statement.Kind.NOTICE, 100, 50, false, 1), 1);
            merge.accept(new Proposal("x" + item, 0, Band.fixed(2), 1));
        }
        merge.decide(0, this::send);
        List<String> again = new ArrayList<>();

        merge.retry(60_000, (item, band) -> again.add(item));
        assertThat(again).hasSize(BandMerge.MOST_RETRIES);
        merge.retry(120_000, (item, band) -> again.add(item));

        assertThat(again).hasSize(2 * BandMerge.MOST_RETRIES).doesNotHaveDuplicates();
    }

    @Property(tries = 2_000, seed = "1")
    void aBandWithinTwoOthersIsNowhereWiderThanEither(@ForAll long seed) {
        Random random = new Random(seed);
        Band first = draw(random);
        Band second = draw(random);
        double value = random.nextDouble(-12, 12);

        assertThat(first.within(second).at(value))
                .isLessThanOrEqualTo(Math.min(first.at(value), second.at(value)) + 1e-12);
        assertThat(!first.isWithin(second) || first.at(value) <= second.at(value) + 1e-8)
                .isTrue();
    }

    @Test
    void aDeviceMayRoundItsBandDownAndIsToldWhenNoQueryReadsItsItem() {
        List<Band> bands = new ArrayList<>();
        hear(0, 1);
        propose(0, 1.239);
        merge.hear(new Statement("x", 2, Statement.Kind.REFRESH, 100, 1.23, false, 1, true), 1);
        merge.retry(60_000, (item, band) -> bands.add(band));
        assertThat(bands).isEmpty();

        merge.hear(new Statement("x", 3, Statement.Kind.WITHDRAWN, Double.NaN, 0, false, 0, true), 0);
        merge.decide(60_000, (item, band) -> bands.add(band));

        assertThat(bands).containsExactly(Band.UNREAD);
    }

    @Test
    void aDeviceThatStartsAnewIsSentItsBandAtOnce() {
        hear(0, 1);
        propose(0, 2.0);
        merge.hear(new Statement("x", 2, Statement.Kind.REFRESH, 100, 2, false, 1, true), 1);
        merge.hear(new Statement("x", 3, Statement.Kind.REFRESH, 101, 0, false, 1, true), 1);

        merge.retry(1, this::send);

        assertThat(sent).containsExactly(2.0, 2.0);
    }

    private static Band draw(Random random) {
        double low = random.nextDouble(-10, 10);
        if (random.nextInt(3) == 0) {
            return Band.between(low, low + random.nextDouble(8), random.nextInt(3) / 4.0);
        }
        return new Band(
                random.nextDouble(3),
                random.nextInt(2) * 0.1,
                low,
                low + random.nextDouble(8),
                random.nextInt(3) * 0.2);
    }

    private void hear(double band, int shards) {
        merge.hear(new Statement("x", 1, Statement.Kind.NOTICE, 100, band, false, 1), shards);
    }

    private void propose(int shard, Double width) {
        merge.accept(new Proposal("x", shard, width == null ? null : Band.fixed(width), 1));
        merge.decide(0, this::send);
    }

    private void send(String item, Band band) {
        assertThat(item).startsWith("x");
        sent.add(band.width());
    }
}
