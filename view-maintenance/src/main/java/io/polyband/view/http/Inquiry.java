package io.polyband.view.http;

import io.polyband.view.lookup.Question;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Service;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers the replies for the keys of one request. */
final class Inquiry implements Purpose {
    private static final Set<Integer> USUAL_NOT_FOUND = Set.of(204, 404, 410);

    /** These may reject a batch for one key in it, or for its size. */
    private static final Set<Integer> BATCH_REJECTIONS = Set.of(400, 404, 410, 413, 414, 422);

    private static final int MAX_PAGES = 100;
    private static final int LONGEST_VALIDATOR = 1_000;

    private final JsonLayout layout;
    private final List<String> keys;
    private final boolean conditional;
    private final Reply.@Nullable Found known;
    private final Map<String, Reply> replies = new HashMap<>();
    private final Map<String, Reply> inOtherCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int pages;

    /** Only a GET for one key can be conditional. */
    Inquiry(JsonLayout layout, List<Question> questions, boolean get) {
        this.layout = layout;
        keys = questions.stream().map(Question::key).toList();
        conditional = get && layout.batch() == null;
        known = conditional ? questions.get(0).known() : null;
    }

    @Override
    public int maxBytes() {
        return 4 << 20;
    }

    @Override
    public Map<String, String> headers() {
        return known == null || known.version().header().isEmpty()
                ? Map.of()
                : Map.of(known.version().header(), known.version().value());
    }

    @Override
    public Optional<String> take(Transport.Response response) throws Setback {
        int status = response.status();
        boolean statusesGiven = layout.notFound().stream().anyMatch(sign -> !sign.startsWith("/"));
        boolean notFound =
                statusesGiven ? layout.notFound().contains(Integer.toString(status)) : USUAL_NOT_FOUND.contains(status);
        if (status == 304 && known != null && !headers().isEmpty()) {
            replies.put(keys.get(0), known);
        } else if (notFound && (status / 100 == 2 || (keys.size() == 1 && pages == 0))) {
            return Optional.empty();
        } else if (status / 100 != 2) {
            boolean shared = keys.size() > 1 && pages == 0 && (notFound || BATCH_REJECTIONS.contains(status));
            throw new Setback(shared ? Reply.Fault.BATCH : Reply.Fault.KEY, "the service answered HTTP " + status);
        } else if (layout.batch() == null) {
            replies.put(keys.get(0), withValidator(new JsonReplies(layout, response).single(), response.headers()));
        } else {
            return takePage(new JsonReplies(layout, response), layout.batch().records());
        }
        return Optional.empty();
    }

    private Optional<String> takePage(JsonReplies page, JsonLayout.Records place) throws Setback {
        Optional<String> next = page.nextPage(place);
        Set<String> asked = Set.copyOf(keys);
        page.records(place)
                .forEach((key, record) -> (asked.contains(key) ? replies : inOtherCase).put(key, page.reply(record)));
        if (keys.stream().allMatch(key -> found(key) != null)) {
            return Optional.empty();
        } else if (page.isPartial()) {
            throw new Setback(Reply.Fault.KEY, "the response has errors, and no record for the key");
        } else if (next.isPresent() && ++pages == MAX_PAGES) {
            throw new Setback(Reply.Fault.KEY, "the response has more than " + MAX_PAGES + " pages");
        }
        return next;
    }

    private @Nullable Reply found(String key) {
        return replies.getOrDefault(key, inOtherCase.get(key));
    }

    @Override
    public Service.Outcome outcome(Reply.@Nullable Failed failure, Service.Pause pause) {
        Set<String> answered = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        answered.addAll(replies.keySet());
        Map<String, Reply> byKey = new LinkedHashMap<>();
        for (String key : keys) {
            // Whether the service took two spellings for one key shows only when they are asked for apart.
            Reply otherwise = answered.contains(key)
                    ? new Reply.Failed(Reply.Fault.BATCH, "two keys of a batch differ only in case")
                    : new Reply.NotFound();
            byKey.put(key, Objects.requireNonNullElse(found(key), Objects.requireNonNullElse(failure, otherwise)));
        }
        return new Service.Replies(byKey, pause);
    }

    private Reply withValidator(Reply reply, HttpHeaders headers) {
        if (!conditional || !(reply instanceof Reply.Found found)) {
            return reply;
        }
        Optional<String> tag = headers.firstValue("ETag");
        // A date counts whole seconds, so it would miss another change within the second of the response.
        long sentAt =
                PauseHeaders.date(headers.firstValue("Date").orElse("")).orElse(System.currentTimeMillis() - 1000);
        Optional<String> date = headers.firstValue("Last-Modified")
                .filter(text -> PauseHeaders.date(text).orElse(sentAt) < sentAt);
        return tag.or(() -> date)
                .filter(value -> value.length() <= LONGEST_VALIDATOR)
                .map(value -> new Reply.Version(
                        found.version().changedAt(), tag.isPresent() ? "If-None-Match" : "If-Modified-Since", value))
                .map(version -> new Reply.Found(found.fields(), version))
                .orElse(found);
    }
}
