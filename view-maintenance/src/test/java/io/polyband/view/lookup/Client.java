package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.view.http.HttpEndpoint;
import io.polyband.view.http.JsonLayout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A requester as a test uses it: one round at a time, waiting for its end. */
public final class Client implements Requester.Listener, AutoCloseable {
    public static final Duration PATIENT = Duration.ofSeconds(30);

    public final Map<String, Reply> replies = new ConcurrentHashMap<>();
    final Map<String, String> givenUp = new ConcurrentHashMap<>();
    final Requester requester;
    volatile byte[] savedLimiter = {};
    volatile CompletableFuture<Void> disk = CompletableFuture.completedFuture(null);
    private final BlockingQueue<Optional<String>> preloads = new LinkedBlockingQueue<>();

    public Client(Service service, RateLimiter limiter) {
        requester = new Requester(service, limiter, this, System::currentTimeMillis);
    }

    public Client(Service service) {
        this(service, RateLimiter.unlimited());
    }

    /** A service that takes GETs and has no credentials but its headers. */
    public static HttpEndpoint endpoint(
            String url, Map<String, String> headers, Map<String, String> fields, JsonLayout.Batch batch) {
        return new HttpEndpoint(url, null, headers, null, new JsonLayout(fields, batch, List.of(), null), null);
    }

    public static JsonLayout.Batch batch(int size, String records, String key) {
        return new JsonLayout.Batch(size, new JsonLayout.Records(records, key, null));
    }

    /** Asks for the keys, each with the reply that it last had. */
    public Requester.Report round(int budget, Duration deadline, String... keys) {
        return end(new Round(budget, 0), deadline, keys);
    }

    Requester.Report end(Round round, Duration deadline, String... keys) {
        List<Question> questions = Stream.of(keys)
                .map(key -> new Question(key, replies.remove(key) instanceof Reply.Found found ? found : null))
                .toList();
        CompletableFuture<Requester.Report> report = new CompletableFuture<>();
        requester.refresh(round, questions, System.currentTimeMillis() + deadline.toMillis(), report::complete);
        return report.orTimeout(1, TimeUnit.MINUTES).join();
    }

    /** The reply to a single attempt. */
    public Reply ask(String key) {
        round(1, PATIENT, key);
        return replies.get(key);
    }

    /** The reason why a single attempt failed. */
    public String failure(String key) {
        Reply reply = ask(key);
        assertThat(reply).isInstanceOf(Reply.Failed.class);
        return ((Reply.Failed) reply).reason();
    }

    /** Preloads into {@link #replies}, and gives the reason if that fails. */
    public Optional<String> preload() throws InterruptedException {
        requester.preload(records -> {
            replies.putAll(records);
            return true;
        });
        return preloads.poll(1, TimeUnit.MINUTES);
    }

    @Override
    public void replied(String key, Reply reply, long at) {
        replies.put(key, reply);
    }

    @Override
    public void gaveUp(String key, String reason, boolean underWay) {
        givenUp.put(key, reason);
    }

    @Override
    public void preloaded(String failure) {
        preloads.add(Optional.ofNullable(failure));
    }

    @Override
    public void saveLimiter(byte[] state) {
        disk.join();
        savedLimiter = state;
    }

    @Override
    public void close() {
        requester.close();
    }
}
