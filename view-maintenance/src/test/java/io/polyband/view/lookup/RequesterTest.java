package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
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
        HttpEndpoint.Batch batch = new HttpEndpoint.Batch(10, "/data", null);
        HttpEndpoint endpoint = new HttpEndpoint(server.url() + "/{keys}", Map.of(), Map.of("n", "/n"), batch);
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
        await().until(() -> client.replies.containsKey("a") && !client.fetcher.isBusy("a"));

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
        assertThat(client.fetcher.isBusy("a")).isTrue();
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

    private void start(RateLimiter limiter) {
        HttpEndpoint endpoint = new HttpEndpoint(server.url() + "/{key}", Map.of(), Map.of("n", "/n"), null);
        client = new Client(new HttpService(endpoint, Client.PATIENT, 8), limiter);
    }
}
