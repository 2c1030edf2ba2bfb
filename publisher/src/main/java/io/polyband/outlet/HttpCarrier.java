package io.polyband.outlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.tls.Tls;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Posts each message. The reply has the advice, unless the device has that already. */
public final class HttpCarrier implements Carrier {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Set<Integer> FINAL = Set.of(400, 413);
    private static final Pattern TOKEN = Pattern.compile("[!-~]+");
    private static final Pattern TAG = Pattern.compile("\\w{1,64}");

    private final HttpClient client;
    private final String gateway;
    private final String address;
    private final @Nullable String token;
    private String query = "";

    /** No error quotes the token, or an address with a login in it. */
    public HttpCarrier(String url, String job, String device, @Nullable String token, Tls tls) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new BadInputException("expected http://HOST:PORT or https://HOST:PORT, with no login in it");
        }
        if (token != null && !TOKEN.matcher(token).matches()) {
            throw new BadInputException("the token has a space, a line break or a character that is not ASCII");
        }
        this.token = token;
        gateway = "the gateway at " + url;
        address = url.replaceFirst("/+$", "") + "/" + job + "/" + device;
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls.context())
                .connectTimeout(PATIENCE)
                .build();
    }

    @Override
    public void deliver(byte[] message, Consumer<byte[]> advice) throws IOException {
        HttpResponse<byte[]> reply = post(message);
        if (reply.statusCode() == 200) {
            advice.accept(reply.body());
            query = reply.headers()
                    .firstValue("Polyband-Tag")
                    .filter(TAG.asMatchPredicate())
                    .map(tag -> "?have=" + tag)
                    .orElse("");
        } else if (reply.statusCode() != 204) {
            String reason = gateway + " answered " + reply.statusCode() + ": "
                    + Excerpt.of(new String(reply.body(), UTF_8).strip(), 300);
            throw FINAL.contains(reply.statusCode()) ? new Rejected(reason) : new IOException(reason);
        }
    }

    private HttpResponse<byte[]> post(byte[] message) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + query))
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofByteArray(message));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new IOException(gateway + " cannot be reached: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for " + gateway, e);
        }
    }
}
