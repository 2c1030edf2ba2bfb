package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.view.lookup.Daemons;
import io.polyband.view.lookup.Reply;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipException;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response at a time, on the caller's thread, through Apache's client. It neither retries nor follows a
 * redirect, since the server would count what the budget has not. Thread-safe.
 */
final class Transport implements AutoCloseable {
    /** A connection that has been idle for longer is not used again, as a NAT may have dropped it in silence. */
    private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(1);

    /** After this long, a connection is first checked for having been closed by the server. */
    private static final TimeValue CHECK_AFTER = TimeValue.ofMilliseconds(100);

    private static final Http1Config HEADER_LIMITS = Http1Config.custom()
            .setMaxLineLength(1 << 16)
            .setMaxHeaderCount(500)
            .build();
    private static final String PATH = "polyband.path";

    private final Duration timeout;
    private final CloseableHttpClient client;
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Daemons.named("view-http-timer"));

    @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
    record Response(int status, HttpHeaders headers, byte[] body) {}

    /** The time-out covers a whole request, up to the last byte of its response. */
    Transport(Duration timeout, int connections) {
        this.timeout = timeout;
        timer.setRemoveOnCancelPolicy(true);
        Timeout patience = Timeout.of(timeout);
        client = HttpClients.custom()
                .useSystemProperties()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .useSystemProperties()
                        .setConnectionFactory(UnloggedConnection::on)
                        .setMaxConnPerRoute(connections)
                        .setMaxConnTotal(2 * connections)
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(patience)
                                .setSocketTimeout(patience)
                                .setValidateAfterInactivity(CHECK_AFTER)
                                .build())
                        .build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .setKeepAliveStrategy((response, context) -> LONGEST_IDLE)
                .evictExpiredConnections()
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .setUserAgent("polyband")
                // The client's debug log names the path, which may hold a secret. So it is filled in only after that.
                .addRequestInterceptorFirst(
                        (request, entity, context) -> request.setPath((String) context.getAttribute(PATH)))
                .build();
    }

    /** Sends a POST, or without a body a GET. */
    Response exchange(URI uri, Map<String, String> headers, @Nullable String body, int maxBytes) throws Setback {
        HttpUriRequestBase request = new HttpUriRequestBase(body == null ? "GET" : "POST", uri);
        HttpClientContext context = HttpClientContext.create();
        context.setAttribute(PATH, request.getPath());
        request.setPath("/");
        request.setHeader("Accept", "application/json");
        request.setHeader("Accept-Encoding", "gzip, deflate");
        if (body != null) {
            request.setHeader("Content-Type", "application/json");
            request.setEntity(new ByteArrayEntity(body.getBytes(UTF_8), null));
        }
        headers.forEach(request::setHeader);
        Future<?> alarm = timer.schedule(request::cancel, timeout.toMillis(), TimeUnit.MILLISECONDS);
        try (ClassicHttpResponse response = client.executeOpen(null, request, context)) {
            byte[] bytes = response.getEntity() == null
                    ? new byte[0]
                    : response.getEntity().getContent().readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                request.cancel();
                throw new Setback(Reply.Fault.KEY, "the response is larger than " + (maxBytes >> 20) + " MB");
            }
            return new Response(response.getCode(), headersOf(response), bytes);
        } catch (IOException | IllegalStateException mayQuoteTheAddress) {
            throw new Setback(Reply.Fault.PASSING, request.isCancelled() ? timedOut() : describe(mayQuoteTheAddress));
        } finally {
            alarm.cancel(false);
        }
    }

    private static HttpHeaders headersOf(ClassicHttpResponse response) {
        Map<String, List<String>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Header header : response.getHeaders()) {
            all.computeIfAbsent(header.getName(), name -> new ArrayList<>()).add(header.getValue());
        }
        return HttpHeaders.of(all, (name, value) -> true);
    }

    private String describe(Exception error) {
        if (error instanceof InterruptedIOException) {
            return timedOut();
        } else if (error instanceof UnknownHostException) {
            return "the service's host name cannot be resolved";
        } else if (error instanceof SSLException) {
            return "TLS failed; check the service's certificate";
        } else if (error instanceof ZipException || error instanceof ClientProtocolException) {
            return "the response is not valid HTTP, or cannot be decompressed";
        }
        return error instanceof ConnectException
                ? "the connection to the service was refused"
                : "the connection to the service broke";
    }

    private String timedOut() {
        return "the service did not answer within " + timeout.toMillis() + " ms";
    }

    @Override
    public void close() {
        timer.shutdownNow();
        client.close(CloseMode.IMMEDIATE);
    }

    /** The client's own connection writes every header and body to the debug log, credentials included. */
    private static final class UnloggedConnection extends DefaultBHttpClientConnection
            implements ManagedHttpClientConnection {
        private UnloggedConnection() {
            super(HEADER_LIMITS);
        }

        static ManagedHttpClientConnection on(@Nullable Socket socket) throws IOException {
            UnloggedConnection connection = new UnloggedConnection();
            if (socket != null) {
                connection.bind(socket);
            }
            return connection;
        }

        @Override
        public @Nullable Socket getSocket() {
            SocketHolder holder = getSocketHolder();
            return holder == null ? null : holder.getSocket();
        }

        @Override
        public void passivate() {}

        @Override
        public void activate() {}
    }
}
