package io.polyband.band;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TightenFirstTest {
    private final List<Proposal> passed = new ArrayList<>();
    private final TightenFirst order = new TightenFirst(passed::add);

    @BeforeEach
    void tightenOneAndWidenAnother() {
        propose("x", 2, 0);
        propose("y", 2, 0);
        order.release(0);
        passed.clear();
        propose("y", 3, 2);
        propose("x", 1, 2);
        order.release(0);
    }

    @Test
    void aWiderBandWaitsUntilTheTighterOneIsStated() {
        order.hear(stated("x", 2));
        order.release(1);
        assertThat(passed).extracting(Proposal::item).containsExactly("x");

        order.hear(stated("x", 1));
        order.release(2);

        assertThat(passed).extracting(Proposal::item).containsExactly("x", "y");
    }

    @Test
    void aSourceThatDoesNotAnswerHoldsItUpForALimitedTime() {
        order.release(TightenFirst.LONGEST_WAIT_MS);

        assertThat(passed).extracting(Proposal::item).containsExactly("x", "y");
    }

    @Test
    void aNewerProposalTakesThePlaceOfOneThatWaits() {
        propose("y", 0.5, 2);
        order.release(TightenFirst.LONGEST_WAIT_MS);

        assertThat(passed).extracting(Proposal::band).containsExactly(Band.fixed(1), Band.fixed(0.5));
    }

    @Test
    void aFirstBandThatIsWiderThanARestoredOneWaitsToo() {
        propose("restored", 3, 2);
        order.release(1);

        assertThat(passed).extracting(Proposal::item).containsExactly("x");
    }

    private void propose(String item, double band, double inForce) {
        order.accept(new Proposal(item, 0, Band.fixed(band), 0), stated(item, inForce), 0);
    }

    private static Statement stated(String item, double band) {
        return new Statement(item, 0, Statement.Kind.NOTICE, 100, band, false, 0);
    }
}
