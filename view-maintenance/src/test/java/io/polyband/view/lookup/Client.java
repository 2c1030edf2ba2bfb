package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A fetcher as a test uses it: one round at a time, waiting for its end. */
final class Client implements Requester.Listener, AutoCloseable {
    static final Duration PATIENT = Duration.ofSeconds(30);

    final Map<String, Reply> replies = new ConcurrentHashMap<>();
    final Requester fetcher;
    volatile byte[] savedLimiter = {};

    Client(Service service, RateLimiter limiter) {
        fetcher = new Requester(service, limiter, this, System::currentTimeMillis);
    }

    Requester.Report round(int budget, Duration deadline, String... keys) {
        CompletableFuture<Requester.Report> report = new CompletableFuture<>();
        fetcher.fetch(List.of(keys), budget, System.currentTimeMillis() + deadline.toMillis(), report::complete);
        return report.orTimeout(1, TimeUnit.MINUTES).join();
    }

    /** The reply to a single attempt. */
    Reply ask(String key) {
        replies.remove(key);
        round(1, PATIENT, key);
        return replies.get(key);
    }

    /** The reason why a single attempt failed. */
    String failure(String key) {
        Reply reply = ask(key);
        assertThat(reply).isInstanceOf(Reply.Failed.class);
        return ((Reply.Failed) reply).reason();
    }

    @Override
    public void replied(String key, Reply reply, long at) {
        replies.put(key, reply);
    }

    @Override
    public void saveLimiter(byte[] state) {
        savedLimiter = state;
    }

    @Override
    public void close() {
        fetcher.close();
    }
}
