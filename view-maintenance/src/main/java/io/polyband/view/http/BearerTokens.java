package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.polyband.input.BadInputException;
import io.polyband.view.field.JsonValues;
import io.polyband.view.lookup.Reply;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a bearer token fresh. Thread-safe: requests that need a new token wait for one fetch. */
final class BearerTokens {
    private static final Pattern TOKEN = Pattern.compile("(?i)(?:bearer +)?([!-~]+)");
    private static final Pattern OAUTH_ERROR =
            Pattern.compile("(invalid|unauthorized|unsupported)_(request|client|grant|scope|grant_type)");
    private static final int MAX_BYTES = 1 << 20;

    /** A token is replaced after this share of its life. */
    private static final double USED_SHARE = 0.8;

    /** Those who waited for a fetch that failed share its failure, unless the old token is still valid. */
    private static final long FAILURE_MILLIS = 50;

    private final Credentials credentials;
    private final Transport transport;
    private String token = "";
    private long usableUntil;
    private long validUntil;
    private boolean proven;
    private @Nullable Setback failure;

    BearerTokens(Credentials credentials, Transport transport) {
        this.credentials = credentials;
        this.transport = transport;
    }

    synchronized String current() throws Setback {
        if (credentials instanceof Credentials.TokenFile file) {
            return read(file);
        }
        long now = System.currentTimeMillis();
        if (now >= usableUntil) {
            try {
                fetch((Credentials.OAuth) credentials, now);
                failure = null;
            } catch (Setback setback) {
                long failedAt = System.currentTimeMillis();
                failure = failedAt < validUntil ? null : setback;
                usableUntil = failedAt + Math.max(FAILURE_MILLIS, (validUntil - failedAt) / 4);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return token;
    }

    synchronized void accepted(String used) {
        proven |= used.equals(token);
    }

    /** The service has rejected a token. Says whether the next one may fare better. */
    synchronized boolean rejected(String used) throws Setback {
        if (credentials instanceof Credentials.TokenFile file) {
            return !read(file).equals(used);
        }
        if (!used.equals(token)) {
            return true;
        }
        usableUntil = 0;
        validUntil = 0;
        return proven;
    }

    private static String read(Credentials.TokenFile file) throws Setback {
        try {
            return checked(file.content().get(), "the token file");
        } catch (BadInputException unreadable) {
            throw new Setback(Reply.Fault.REFUSED, "the token file cannot be read: " + unreadable.getMessage());
        }
    }

    private void fetch(Credentials.OAuth client, long now) throws Setback {
        Map<String, String> form = new LinkedHashMap<>(Map.of("grant_type", "client_credentials"));
        form.putAll(client.parameters());
        Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/x-www-form-urlencoded"));
        if (client.inBody()) {
            form.put("client_id", client.clientId());
            form.put("client_secret", client.clientSecret());
        } else {
            String pair = encode(client.clientId()) + ":" + encode(client.clientSecret());
            headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        String body = form.entrySet().stream()
                .map(part -> encode(part.getKey()) + "=" + encode(part.getValue()))
                .collect(Collectors.joining("&"));
        Transport.Response response;
        try {
            response = transport.exchange(URI.create(client.url()), headers, body, MAX_BYTES);
        } catch (Setback setback) {
            throw new Setback(Reply.Fault.REFUSED, "no token could be fetched: " + setback.getMessage());
        }
        JsonNode answer = JsonValues.parse(response.body()).orElse(MissingNode.getInstance());
        if (response.status() != 200) {
            String error = answer.path("error").asText();
            throw new Setback(
                    Reply.Fault.REFUSED,
                    "token-url answered HTTP " + response.status()
                            + (OAUTH_ERROR.matcher(error).matches() ? " (" + error + ")" : ""));
        }
        token = checked(answer.path("access_token").asText(""), "the answer from token-url");
        proven = false;
        double seconds = answer.path("expires_in").asDouble();
        usableUntil = seconds > 0 ? (long) (now + USED_SHARE * 1000 * seconds) : Long.MAX_VALUE;
        validUntil = seconds > 0 ? (long) (now + 1000 * seconds) : Long.MAX_VALUE;
    }

    private static String checked(String text, String source) throws Setback {
        Matcher token = TOKEN.matcher(text.strip());
        if (!token.matches()) {
            throw new Setback(Reply.Fault.REFUSED, source + " holds no token, which is one word of ASCII");
        }
        return token.group(1);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
