package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.view.http.HttpEndpoint;
import io.polyband.view.http.HttpService;
import io.polyband.view.http.JsonLayout;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequesterTest {
    private static final String BODY = "{\"n\": 1}";
    private static final Duration SHORT = Duration.ofMillis(300);

    private final LoopbackServer server = new LoopbackServer();
    private Client client;

    @AfterEach
    void stop() {
        client.close();
        server.close();
    }

    @Test
    void retriesAreChargedToTheBudget() {
        start(RateLimiter.unlimited());
        server.answer(503, "");

        assertThat(client.round(5, Client.PATIENT, "a", "b", "c"))
                .isEqualTo(new Requester.Report(5, 3, "the service answered HTTP 503"));
        assertThat(server.requests()).hasSize(5);
    }

    @Test
    void aPassingFailureIsRetried() {
        start(RateLimiter.unlimited());
        server.handle(
                exchange -> LoopbackServer.respond(exchange, server.requests().size() < 3 ? 500 : 200, BODY));

        assertThat(client.round(5, Client.PATIENT, "a")).isEqualTo(new Requester.Report(3, 0, null));
    }

    @Test
    void aFailedBatchIsRetriedAsOneRequest() {
        server.answer(503, "");
        JsonLayout.Batch batch = Client.batch(10, "/data", null);
        HttpEndpoint endpoint = Client.endpoint(server.url() + "/{keys}", Map.of(), Map.of("n", "/n"), batch);
        client = new Client(new HttpService(endpoint, Client.PATIENT, 8), RateLimiter.unlimited());

        assertThat(client.round(6, Client.PATIENT, "a", "b", "c").lookups()).isEqualTo(6);
        assertThat(server.requests()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"302, before a redirect could be followed", "500, HTTP 500"})
    void whatComesAfterTheDeadlineFreesItsKeyAndIsNamedInTheNextReport(int status, String reason) {
        start(RateLimiter.unlimited());
        Semaphore answers = new Semaphore(0);
        server.handle(exchange -> {
            answers.acquireUninterruptibly();
            LoopbackServer.respond(exchange, status, "", "Location", "/x");
        });
        client.round(1, Duration.ofSeconds(1), "a");
        answers.release();
        await().until(() -> client.replies.containsKey("a") && !client.requester.isBusy("a"));

        assertThat(client.round(1, Duration.ofSeconds(1), "a").problem()).endsWith(reason);
        answers.release();
    }

    @Test
    void theServerNeverSeesMoreThanTheRateLimitWithRetriesAndRedirects() {
        start(new RateLimiter(4, SHORT));
        AtomicInteger turn = new AtomicInteger();
        int[] statuses = {200, 500, 302};
        server.handle(exchange ->
                LoopbackServer.respond(exchange, statuses[turn.getAndIncrement() % 3], BODY, "Location", "/x"));

        client.round(20, Client.PATIENT, "a", "b", "c", "d", "e", "f");

        assertThat(server.requests()).hasSizeGreaterThan(10);
        assertThat(server.mostIn(SHORT)).isLessThanOrEqualTo(4);
    }

    @Test
    void aUsedUpLimitEndsTheRoundAndOutlivesARestart() {
        server.answer(200, BODY);
        start(new RateLimiter(2, Duration.ofHours(1)));
        assertThat(client.round(5, Client.PATIENT, "a", "b", "c"))
                .isEqualTo(new Requester.Report(2, 1, "the rate limit is used up"));

        RateLimiter restored = new RateLimiter(2, Duration.ofHours(1));
        restored.restore(client.savedLimiter, System.currentTimeMillis());
        client.close();
        start(restored);
        assertThat(client.round(5, Client.PATIENT, "c").lookups()).isZero();
    }

    @Test
    void theRoundEndsAtItsDeadlineAndALateReplyIsStillHandedIn() {
        start(RateLimiter.unlimited());
        CompletableFuture<Void> released = new CompletableFuture<>();
        server.handle(exchange -> {
            released.join();
            LoopbackServer.respond(exchange, 200, BODY);
        });

        assertThat(client.round(1, Duration.ofSeconds(1), "a"))
                .isEqualTo(new Requester.Report(1, 1, "the service did not answer by the deadline"));
        assertThat(client.requester.isBusy("a")).isTrue();
        released.complete(null);
        await().until(() -> client.replies.get("a") instanceof Reply.Found);
    }

    @ParameterizedTest
    @CsvSource({"Retry-After, 2, 2000", "X-RateLimit-Reset, 1.5, 1500", "Retry-After, junk, 1000", "X-Other, 1, 1000"})
    void nothingIsSentDuringThePauseAfterA429(String header, String value, long pause) {
        start(RateLimiter.unlimited());
        server.handle(exchange ->
                LoopbackServer.respond(exchange, server.requests().size() == 1 ? 429 : 200, BODY, header, value));

        assertThat(client.round(2, Client.PATIENT, "a").failed()).isZero();
        assertThat(server.requests().get(1).at() - server.requests().get(0).at())
                .isGreaterThanOrEqualTo(pause);
    }

    @ParameterizedTest
    @CsvSource({"429, too many requests", "200, the service asked for a pause"})
    void aPauseBeyondTheDeadlineEndsLaterRoundsAtOnce(int status, String reason) {
        start(RateLimiter.unlimited());
        server.answer(status, BODY, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "3600");
        client.ask("a");

        assertThat(client.round(5, Duration.ofMinutes(10), "b").problem()).contains(reason);
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void aLimiterThatCannotBeSavedHoldsUpRequestsButNotTheDeadline() {
        server.answer(200, BODY);
        start(new RateLimiter(5, Duration.ofHours(1)));
        client.disk = new CompletableFuture<>();

        assertThat(client.round(1, SHORT, "a").problem()).contains("while the rate limit was being saved");
        assertThat(server.requests()).isEmpty();

        client.disk.complete(null);
        assertThat(client.ask("a")).isInstanceOf(Reply.Found.class);
    }

    @Test
    void missesComeFirstAndRefreshesGetWhatIsLeftOfTheBudget() {
        server.answer(200, BODY);
        start(RateLimiter.unlimited());
        Round round = new Round(3, 0);
        Stream.of("m1", "m2").forEach(key -> client.requester.miss(round, key, 30_000, false));

        assertThat(client.end(round, Client.PATIENT, "r1", "r2")).isEqualTo(new Requester.Report(3, 0, null));
        assertThat(client.replies).containsOnlyKeys("m1", "m2", "r1");

        client.requester.miss(round, "m3", 30_000, false);
        await().until(() -> "the budget is used up".equals(client.givenUp.get("m3")));
        assertThat(server.requests()).hasSize(3);
    }

    @Test
    void aMissSharesTheRequestThatIsUnderWayForItsKey() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        server.handle(exchange -> {
            released.join();
            LoopbackServer.respond(exchange, 200, BODY);
        });
        start(RateLimiter.unlimited());
        Round round = new Round(5, 0);
        client.requester.miss(round, "a", 500, false);
        await().until(() -> client.givenUp.containsKey("a") && server.requests().size() == 1);
        client.requester.miss(round, "a", 30_000, false);
        released.complete(null);

        assertThat(client.end(round, Client.PATIENT).lookups()).isEqualTo(1);
        assertThat(client.givenUp.get("a")).contains("within the wait");
        assertThat(client.replies.get("a")).isInstanceOf(Reply.Found.class);
    }

    @Test
    void theMissesOfABacklogOutwaitTheirTimeWhileTheServiceAnswersButLiveOnesDoNot() {
        server.answer(200, BODY);
        start(new RateLimiter(5, Duration.ofMillis(500)));
        client.ask("warms up");
        Round round = new Round(100, 0);
        IntStream.range(0, 30).forEach(key -> client.requester.miss(round, "b" + key, 2_000, true));
        assertThat(client.end(round, Client.PATIENT)).isEqualTo(new Requester.Report(30, 0, null));

        Round live = new Round(100, 0);
        IntStream.range(0, 30).forEach(key -> client.requester.miss(live, "l" + key, 2_000, false));
        assertThat(client.end(live, Client.PATIENT).problem()).isEqualTo("the rate limit is used up");
    }

    @Test
    void refreshesLeaveRoomForMissesAndALiveMissOvertakesABacklog() {
        server.handle(exchange -> {
            if (exchange.getRequestURI().getPath().startsWith("/m")) {
                LoopbackServer.respond(exchange, 200, BODY);
            }
        });
        start(RateLimiter.unlimited());
        Round round = new Round(100, 0);
        client.requester.miss(round, "m1", 30_000, false);
        client.end(
                new Round(100, 0),
                SHORT,
                IntStream.range(0, 20).mapToObj(key -> "r" + key).toArray(String[]::new));
        client.requester.miss(round, "m2", 30_000, true);
        client.requester.miss(round, "m2", 30_000, false);

        assertThat(client.end(round, Client.PATIENT).failed()).isZero();
        assertThat(server.requests())
                .filteredOn(seen -> seen.uri().getPath().startsWith("/r"))
                .hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void theMissesOfABacklogAreGivenUpWhenTheServiceHangs() {
        server.handle(exchange -> {});
        start(RateLimiter.unlimited());
        Round round = new Round(100, 0);
        IntStream.range(0, 30).forEach(key -> client.requester.miss(round, "b" + key, 500, true));

        assertThat(client.end(round, Client.PATIENT).failed()).isEqualTo(30);
        assertThat(client.givenUp).hasSize(30);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        403 | secondary rate limit | X-RateLimit-Remaining | 4999
        429 | {}                   | X-RateLimit-Remaining | 4999
        """)
    void aSecondaryLimitPausesForAMinuteAndNotUntilThePrimaryReset(
            int status, String body, String header, String value) {
        server.answer(status, body, header, value, "X-RateLimit-Reset", "3000");
        RateLimiter limiter = RateLimiter.unlimited();
        start(limiter);
        long before = System.currentTimeMillis();

        assertThat(client.failure("a")).contains("too many requests");
        assertThat(limiter.nextPermit(before)).isBetween(before + 60_000, System.currentTimeMillis() + 60_000);
    }

    @Test
    void aRedirectIsFollowedOnlyAfterItsRetryAfter() {
        start(RateLimiter.unlimited());
        server.handle(exchange -> LoopbackServer.respond(
                exchange, server.requests().size() == 1 ? 307 : 200, BODY, "Location", "/x", "Retry-After", "1"));

        assertThat(client.ask("a")).isInstanceOf(Reply.Found.class);
        assertThat(server.requests().get(1).at() - server.requests().get(0).at())
                .isGreaterThanOrEqualTo(1000);
    }

    private void start(RateLimiter limiter) {
        HttpEndpoint endpoint = Client.endpoint(server.url() + "/{key}", Map.of(), Map.of("n", "/n"), null);
        client = new Client(new HttpService(endpoint, Client.PATIENT, 8), limiter);
    }
}
