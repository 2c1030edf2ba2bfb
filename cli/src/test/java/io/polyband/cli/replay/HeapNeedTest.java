package io.polyband.cli.replay;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.input.BadInputException;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapNeedTest {
    private static final long HEAP = 60 << 20;
    private static final List<PolicyName> JOINT = List.of(PolicyName.JOINT);

    @Test
    void queriesThatFitUnderOnePolicyMayNotFitUnderAll() {
        List<Query> queries = products(10_000);

        assertThatCode(() -> HeapNeed.check(queries, JOINT, HEAP)).doesNotThrowAnyException();
        assertThatThrownBy(() -> HeapNeed.check(queries, List.of(PolicyName.values()), HEAP))
                .hasMessageContaining("fewer --policies");
    }

    @Test
    void queriesThatCannotFitAreRefusedWithTheHeapToAskFor() {
        assertThatThrownBy(() -> HeapNeed.check(products(20_000), JOINT, HEAP))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("there are 60 MB", "JAVA_OPTS=-Xmx");
    }

    private static List<Query> products(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> Query.of("q" + number, "x" + number + "*y" + number, Bound.absolute(1)))
                .toList();
    }
}
