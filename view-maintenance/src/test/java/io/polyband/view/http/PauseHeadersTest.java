package io.polyband.view.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PauseHeadersTest {
    /** Our clock is an hour ahead of the server's, which reads 1445412480 seconds. */
    private static final long NOW = 1_445_416_080_000L;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Retry-After        | 120                           | 120000
            Retry-After        | 172800                        | 172800000
            Retry-After        | Wed Oct 21 07:28:30 2015      | 30000
            RateLimit          | "default";r=0;t=30            | 30000
            RateLimit          | "a,t=1";r=9;t=900,"b";t=7;r=0 | 7000
            RateLimit          | limit=9, remaining=0, reset=5 | 5000
            Retry-After        | 0.5                           | 500
            Retry-After        | Wed, 21 Oct 2015 07:28:30 GMT | 30000
            Retry-After        | Wed, 21 Oct 2015 07:00:00 GMT | 0
            Retry-After        | soon                          | 0
            Retry-After        | -5                            | 0
            Retry-After        | 99999999999999999999999       | 0
            RateLimit-Reset    | 60                            | 60000
            x-rate-limit-reset | 1445412490                    | 10000
            X-RateLimit-Reset  | 1445412490500                 | 10500
            X-RateLimit-Reset  | 2015-10-21T07:28:05Z          | 5000
            """)
    void readsAWaitByTheServersClock(String name, String value, long millis) {
        HttpHeaders headers = HttpHeaders.of(
                Map.of(name, List.of(value), "Date", List.of("Wed, 21 Oct 2015 07:28:00 GMT")), (n, v) -> true);

        assertThat(PauseHeaders.afterRefusal(headers, false, NOW).millis()).isEqualTo(millis);
    }
}
