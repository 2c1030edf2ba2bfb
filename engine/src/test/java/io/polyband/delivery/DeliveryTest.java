package io.polyband.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.epoch.Epoch;
import io.polyband.epoch.Standings;
import org.junit.jupiter.api.Test;

class DeliveryTest {

    @Test
    void anEpochIsHeldUntilEveryResultBeforeItHasArrivedInWhateverOrder() {
        Receipts receipts = new Receipts();
        Runnable first = receipts.issue();
        receipts.hold(1);
        Runnable second = receipts.issue();
        receipts.hold(2);
        receipts.issue();
        receipts.hold(3);

        second.run();
        assertThat(receipts.release()).isEmpty();
        first.run();
        assertThat(receipts.release()).hasValue(2);
        assertThat(receipts.release()).isEmpty();
    }

    @Test
    void theDeliveredStandingHasTheCountsOfItsOwnEpoch() {
        Standings standings = new Standings(ticks(100));
        for (long epoch = 1; epoch <= 3; epoch++) {
            standings.accept(new Epoch(epoch, 7, 0, 10 * epoch, false, false));
            standings.accept(epoch, new Counts(ticks(epoch), false));
        }
        standings.filtered(2);
        assertThat(standings.delivered()).isEqualTo(Standing.NONE);

        standings.delivered(1);

        assertThat(standings.delivered()).isEqualTo(new Standing(7, 10, false, ticks(101)));
        assertThat(standings.current()).isEqualTo(new Standing(7, 20, false, ticks(103)));
    }

    @Test
    void aJobDoesNotRestWhileAFilterHasTicksThatTheClockHasNotHeardOf() {
        Standings standings = new Standings(Totals.ZERO);
        standings.accept(new Epoch(1, 7, 0, 10, true, false));
        standings.accept(1, new Counts(ticks(1), true));

        standings.filtered(1);

        assertThat(standings.current().resting()).isFalse();
    }

    private static Totals ticks(long count) {
        return new Totals(count, 0, 0, 0, 0, 0);
    }
}
