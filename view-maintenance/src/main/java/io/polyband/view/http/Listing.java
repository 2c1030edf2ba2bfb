package io.polyband.view.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Service;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands the pages of a preload to their loader. */
final class Listing implements Purpose {
    private final JsonLayout layout;
    private final JsonLayout.Records place;
    private final Service.Loader loader;
    private final Set<Integer> seenPages = new HashSet<>();

    Listing(JsonLayout layout, JsonLayout.Records place, Service.Loader loader) {
        this.layout = layout;
        this.place = place;
        this.loader = loader;
    }

    @Override
    public int maxBytes() {
        return 32 << 20;
    }

    @Override
    public Map<String, String> headers() {
        return Map.of();
    }

    @Override
    public Optional<String> take(Transport.Response response) throws Setback {
        if (response.status() == 204) {
            return Optional.empty();
        } else if (response.status() / 100 != 2) {
            throw new Setback(Reply.Fault.KEY, "the service answered HTTP " + response.status());
        }
        JsonReplies page = new JsonReplies(layout, response);
        Map<String, Reply.Found> found = new LinkedHashMap<>();
        Reply.Failed failure = null;
        for (Map.Entry<String, JsonNode> record : page.records(place).entrySet()) {
            // A list may give less of a record than a look-up would, so an absent field need not be null.
            Reply reply = page.lacking(record.getValue())
                    .<Reply>map(field -> new Reply.Failed(Reply.Fault.KEY, "its records have no field " + field))
                    .orElseGet(() -> page.reply(record.getValue()));
            if (reply instanceof Reply.Found fields) {
                found.put(record.getKey(), fields);
            } else if (reply instanceof Reply.Failed failed) {
                failure = failed;
            }
        }
        if (found.isEmpty() && failure != null) {
            throw new Setback(failure.fault(), failure.reason());
        }
        // Links that lead in a circle come back to the same keys.
        boolean goOn =
                loader.take(found) && seenPages.add(List.copyOf(found.keySet()).hashCode());
        return page.nextPage(place).filter(link -> goOn);
    }

    @Override
    public Service.Outcome outcome(Reply.@Nullable Failed failure, Service.Pause pause) {
        return new Service.Loaded(failure, pause);
    }
}
