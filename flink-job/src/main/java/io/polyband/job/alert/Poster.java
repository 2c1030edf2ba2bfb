package io.polyband.job.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.ResultSettings;
import io.polyband.view.http.PauseHeaders;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.utils.ExponentialBackoff;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts changes of alerts to the webhook until it takes them. Nothing that it says holds the address or a header. Thread-safe. */
final class Poster {
    private static final Logger LOG = LoggerFactory.getLogger(Poster.class);
    private static final ExponentialBackoff PAUSES = new ExponentialBackoff(250, 2, 30_000, 0.2);
    private static final long LONGEST_ASKED_PAUSE_MS = 600_000;
    private static final long LOG_EVERY_MS = 60_000;

    /** These blame the record. Any other status may be mended at the receiver or in the configuration, and is waited out. */
    private static final Set<Integer> REJECTIONS = Set.of(400, 413, 422);

    private static final int REJECTIONS_BELIEVED = 5;

    private final String job;
    private final ResultSettings.Webhook webhook;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicLong failures = new AtomicLong();
    private volatile long warnedAt;

    Poster(String job, ResultSettings.Webhook webhook) {
        this.job = job;
        this.webhook = webhook;
    }

    /** Returns once the receiver has the change, or with the reason why it will never take it. */
    Optional<String> deliver(JsonNode change) throws InterruptedException {
        int rejections = 0;
        for (int attempt = 0; ; attempt++) {
            long pause = PAUSES.backoff(attempt);
            HttpResponse<Void> response = post(change);
            if (response != null && response.statusCode() / 100 == 2) {
                return Optional.empty();
            }
            if (response != null) {
                String answer = "the webhook answered " + response.statusCode();
                fail(answer);
                if (REJECTIONS.contains(response.statusCode())) {
                    pause = PAUSES.backoff(rejections++);
                }
                if (rejections == REJECTIONS_BELIEVED) {
                    return Optional.of(answer + " to this change of an alert, " + rejections + " times");
                }
                long asked = PauseHeaders.retryAfter(response.headers(), System.currentTimeMillis());
                pause = Math.max(pause, Math.min(asked, LONGEST_ASKED_PAUSE_MS));
            }
            Thread.sleep(pause);
        }
    }

    long failures() {
        return failures.get();
    }

    /** Counts a failure, and logs one a minute. */
    void fail(String what) {
        failures.incrementAndGet();
        long now = System.currentTimeMillis();
        if (Math.abs(now - warnedAt) >= LOG_EVERY_MS) {
            warnedAt = now;
            LOG.warn("Changes of alerts are waiting, because {}.", what);
        }
    }

    /** Null after a failure. The time-out covers the reply's body too. */
    private @Nullable HttpResponse<Void> post(JsonNode change) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(webhook.url())
                .timeout(webhook.timeout())
                .header("Content-Type", "application/json")
                .header(
                        "Idempotency-Key",
                        '"' + URLEncoder.encode(change.path("id").asText(), UTF_8) + '"')
                .POST(HttpRequest.BodyPublishers.ofString(WebhookBody.of(webhook.format(), job, change, Instant.now())
                        .toString()));
        webhook.headers().forEach(request::setHeader);
        Future<HttpResponse<Void>> reply = client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
        try {
            return reply.get(webhook.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            fail("the webhook did not answer in time");
        } catch (ExecutionException e) {
            fail("the webhook cannot be reached ("
                    + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")");
        } finally {
            reply.cancel(true);
        }
        return null;
    }
}
