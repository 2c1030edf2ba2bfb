package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.view.lookup.Daemons;
import io.polyband.view.lookup.Question;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Service;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Looks keys up over HTTP, and judges each response by its status. */
public final class HttpService implements Service {
    private static final int MAX_REDIRECTS = 3;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final HttpEndpoint endpoint;
    private final RequestTemplate template;
    private final URI home;
    private final int concurrency;
    private final Transport transport;
    private final @Nullable BearerTokens tokens;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("view-http"));

    /** The time-out covers a whole request, up to the last byte of its response. */
    public HttpService(HttpEndpoint endpoint, Duration timeout, int concurrency) {
        this.endpoint = endpoint;
        this.concurrency = concurrency;
        template = new RequestTemplate(
                endpoint.url(), endpoint.body(), endpoint.layout().batch() != null);
        home = template.uri(List.of("x"));
        transport = new Transport(timeout, concurrency);
        tokens = endpoint.credentials() == null ? null : new BearerTokens(endpoint.credentials(), transport);
    }

    @Override
    public int keysPerRequest() {
        JsonLayout.Batch batch = endpoint.layout().batch();
        return batch == null ? 1 : batch.size();
    }

    @Override
    public int concurrency() {
        return concurrency;
    }

    @Override
    public @Nullable String objection(String key) {
        return template.objection(key);
    }

    @Override
    public Request request(List<Question> questions) {
        List<String> keys = questions.stream().map(Question::key).toList();
        Purpose inquiry = new Inquiry(endpoint.layout(), questions, endpoint.body() == null);
        return new Hop(inquiry, template.uri(keys), template.body(keys), true, 0);
    }

    @Override
    public Optional<Request> preload(Loader loader) {
        return Optional.ofNullable(endpoint.preload()).map(preload -> {
            URI uri = URI.create(preload.url());
            return new Hop(
                    new Listing(endpoint.layout(), preload.records(), loader),
                    uri,
                    null,
                    Addresses.sameOrigin(uri, home),
                    0);
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        transport.close();
    }

    private final class Hop implements Request {
        private final Purpose purpose;
        private final URI uri;
        private final @Nullable String body;

        /** Whether every address so far had the configured origin. Any configured header may be a credential. */
        private final boolean trusted;

        private final int redirects;
        private Pause pause = Pause.NONE;

        Hop(Purpose purpose, URI uri, @Nullable String body, boolean trusted, int redirects) {
            this.purpose = purpose;
            this.uri = uri;
            this.body = body;
            this.trusted = trusted;
            this.redirects = redirects;
        }

        @Override
        public CompletableFuture<Outcome> send() {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return read(exchange());
                        } catch (Setback setback) {
                            return purpose.outcome(setback.reply(), pause);
                        }
                    },
                    threads);
        }

        private Transport.Response exchange() throws Setback {
            Map<String, String> headers = new LinkedHashMap<>(trusted ? endpoint.headers() : Map.of());
            headers.putAll(purpose.headers());
            if (tokens == null || !trusted) {
                return transport.exchange(uri, headers, body, purpose.maxBytes());
            }
            String token = tokens.current();
            headers.put("Authorization", "Bearer " + token);
            Transport.Response response = transport.exchange(uri, headers, body, purpose.maxBytes());
            if (response.status() != 401) {
                tokens.accepted(token);
            } else if (tokens.rejected(token)) {
                throw new Setback(Reply.Fault.PASSING, "the service answered HTTP 401: the token has expired");
            }
            return response;
        }

        private Outcome read(Transport.Response response) throws Setback {
            int status = response.status();
            HttpHeaders headers = response.headers();
            long now = System.currentTimeMillis();
            long retryAfter = PauseHeaders.retryAfter(headers, now);
            long untilReset = PauseHeaders.untilReset(headers, now);
            pause = new Pause(untilReset, untilReset > 0);
            String reason = "the service answered HTTP " + status;
            String text =
                    status == 403 || status == 429 ? new String(response.body(), UTF_8).toLowerCase(Locale.ROOT) : "";
            boolean limited = retryAfter > 0 || PauseHeaders.noneRemain(headers, now) || text.contains("rate limit");
            if (status == 429 || (status == 403 && limited) || (status == 503 && retryAfter > 0)) {
                pause = PauseHeaders.afterRefusal(headers, text.contains("secondary rate limit"), now);
                throw new Setback(Reply.Fault.REFUSED, reason + ": too many requests");
            } else if (status == 401 && trusted) {
                throw new Setback(Reply.Fault.REFUSED, reason + ": check the credentials");
            } else if (status == 407) {
                throw new Setback(Reply.Fault.REFUSED, "a proxy answered HTTP 407: it wants credentials of its own");
            } else if (status >= 500 || status == 408) {
                throw new Setback(Reply.Fault.PASSING, reason);
            } else if (REDIRECTS.contains(status)) {
                if (redirects == MAX_REDIRECTS) {
                    throw new Setback(Reply.Fault.KEY, "the service redirected more than " + MAX_REDIRECTS + " times");
                }
                pause = new Pause(Math.max(retryAfter, untilReset), true);
                return follow(headers.firstValue("Location").orElse(""), status == 303 ? null : body, redirects + 1);
            }
            Optional<String> next = purpose.take(response);
            return next.isPresent() ? follow(next.orElseThrow(), body, 0) : purpose.outcome(null, pause);
        }

        private Outcome follow(String reference, @Nullable String nextBody, int redirectsSoFar) throws Setback {
            URI target = Addresses.resolve(uri, reference);
            boolean stillTrusted = trusted && Addresses.sameOrigin(target, uri);
            if (nextBody != null && !stillTrusted) {
                throw new Setback(
                        Reply.Fault.KEY, "the service pointed to another host, to which the body is not sent");
            }
            return new FollowUp(new Hop(purpose, target, nextBody, stillTrusted, redirectsSoFar), pause);
        }
    }
}
