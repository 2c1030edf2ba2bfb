package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.polyband.view.field.JsonValues;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An address and a body, with gaps for a key or for several. Whatever fills a gap stays data within its one place. */
final class RequestTemplate {
    private static final Pattern GAP_AFTER_HOST = Pattern.compile("(?i)https?://[^/?#{}]+([/?][^#]*)?");
    private static final Pattern DOT_SEGMENT = Pattern.compile("/\\.\\.?(/|$)");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d*");
    private static final Pattern ONE_WORD = Pattern.compile("[\\p{L}\\p{N}_.@-]+");
    private static final Pattern SYNTAX = Pattern.compile("[\\s'\"(){}\\[\\]=]");
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";

    private final String url;
    private final @Nullable String body;
    private final boolean batched;
    private final String gap;

    /** In the body: a list that holds only the gap for several keys, or else a string or a bare gap. */
    private final Pattern parts;

    /** Whether a gap is in a text with a syntax of its own, such as GraphQL or SQL, which escaping for JSON does not protect. */
    private final boolean inQuery;

    /** It throws an {@link IllegalArgumentException} that quotes neither template, since they may hold secrets. */
    RequestTemplate(String url, @Nullable String body, boolean batched) {
        this.url = url;
        this.body = body;
        this.batched = batched;
        gap = batched ? "{keys}" : "{key}";
        parts = Pattern.compile("\\[\\s*+(?<listed>\"\\{keys}\"|\\{keys})\\s*+]|" + STRING + "|" + Pattern.quote(gap));
        String json = Objects.requireNonNullElse(body, "");
        inQuery = parts.matcher(json)
                .results()
                .map(MatchResult::group)
                .anyMatch(part -> part.contains(gap)
                        && part.startsWith("\"")
                        && SYNTAX.matcher(part.substring(1, part.length() - 1).replace(gap, ""))
                                .find());
        if (!url.contains(gap) && !json.contains(gap)) {
            String place = body == null ? "the url needs " : "the url or the body needs ";
            throw new IllegalArgumentException(
                    batched ? "with 'batch', " + place + gap : place + "{key}, or {keys} and 'batch'");
        }
        if (!GAP_AFTER_HOST.matcher(url).matches()) {
            throw new IllegalArgumentException(
                    "the url must start with http:// or https://, have " + gap + " in its path or query, and no #");
        }
        URI sample = Addresses.check(url.replace(gap, "x".repeat(gap.length())), "the url");
        if (DOT_SEGMENT.matcher(sample.getRawPath()).find()) {
            throw new IllegalArgumentException("the url's path may not have . or .. as a segment");
        }
        if (JsonValues.parse(fill(json, List.of("x")).getBytes(UTF_8)).isEmpty()) {
            throw new IllegalArgumentException("the body is not JSON; write it like {\"id\": \"" + gap + "\"}");
        }
    }

    /** Why this key cannot fill the gaps, or null if it can. */
    @Nullable
    String objection(String key) {
        if (key.isEmpty() || DOT_SEGMENT.matcher(uri(List.of(key)).getRawPath()).find()) {
            return "a key that is empty or only dots would change the url's path";
        }
        if (inQuery && (!ONE_WORD.matcher(key).matches() || key.contains("--"))) {
            return "a key that is not one word could change the query in the body; pass it in a member of its own";
        }
        boolean joined = url.contains(gap)
                || (body != null && fill(body, List.of("a", "b")).contains("a,b"));
        return batched && key.contains(",") && joined ? "a key with a comma cannot be part of a batch" : null;
    }

    URI uri(List<String> keys) {
        return URI.create(
                url.replace(gap, keys.stream().map(RequestTemplate::encode).collect(Collectors.joining(","))));
    }

    /** Null for a GET. */
    @Nullable
    String body(List<String> keys) {
        return body == null ? null : fill(body, keys);
    }

    private String fill(String json, List<String> keys) {
        return parts.matcher(json)
                .replaceAll(part -> Matcher.quoteReplacement(
                        fillPart(Objects.requireNonNullElse(part.group(1), part.group()), keys)));
    }

    private String fillPart(String part, List<String> keys) {
        boolean bare = part.equals(gap);
        if (!bare && !part.equals('"' + gap + '"')) {
            return part.replace(gap, escape(String.join(",", keys)));
        }
        String values = keys.stream()
                .map(key -> bare && WHOLE_NUMBER.matcher(key).matches() ? key : '"' + escape(key) + '"')
                .collect(Collectors.joining(","));
        return batched ? "[" + values + "]" : values;
    }

    private static String escape(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text));
    }

    private static String encode(String key) {
        return URLEncoder.encode(key, UTF_8).replace("+", "%20").replace("*", "%2A");
    }
}
