package io.polyband.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.timeline.Totals;
import org.junit.jupiter.api.Test;

class DeliveryTest {

    @Test
    void aStandingIsHeldUntilEveryResultBeforeItHasArrivedInWhateverOrder() {
        Receipts receipts = new Receipts();
        Runnable first = receipts.issue();
        receipts.hold(at(1));
        Runnable second = receipts.issue();
        receipts.hold(at(2));
        receipts.issue();
        receipts.hold(at(3));

        second.run();
        assertThat(receipts.release()).isEmpty();
        first.run();
        assertThat(receipts.release()).contains(at(2));
        assertThat(receipts.release()).isEmpty();
    }

    @Test
    void theHorizonIsThatOfTheSlowestCoordinatorOnceAllHaveReported() {
        Horizon horizon = new Horizon();
        horizon.accept(0, 2, at(9));
        assertThat(horizon.standing()).isEqualTo(Standing.NONE);

        horizon.accept(1, 2, at(4));
        assertThat(horizon.standing()).isEqualTo(at(4));
    }

    private static Standing at(long pulse) {
        return new Standing(1, pulse, 100 * pulse, false, Totals.ZERO);
    }
}
