package io.polyband.view.lookup;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A background service. Its calls never block, and never retry or follow a redirect on their own. */
public interface Service extends AutoCloseable {

    /** How many keys one request may ask for. */
    int keysPerRequest();

    /** How many requests may be under way at once. */
    int concurrency();

    /** Why this key cannot be asked for, or null if it can. */
    @Nullable
    String objection(String key);

    /** A request for these keys, not yet sent. */
    Request request(List<Question> questions);

    /** The request for the records that fill a view at its start, if there is one. It ends in {@link Loaded}. */
    Optional<Request> preload(Loader loader);

    @Override
    void close();

    /** What reaches the service as one request. */
    interface Request {
        /** Sends it. The result completes within the service's time-out, and a failure is an outcome like any other. */
        CompletableFuture<Outcome> send();
    }

    /** Takes preloaded records by their keys, on a thread of the service. */
    interface Loader {
        /** Returns once they have been taken, and says whether there is room for more. */
        boolean take(Map<String, Reply.Found> records);
    }

    /**
     * How long a service wants to be left alone.
     *
     * @param exact false if this is only the least, and should grow while the service goes on refusing
     */
    record Pause(long millis, boolean exact) {
        public static final Pause NONE = new Pause(0, false);
    }

    /** How a request ended. */
    sealed interface Outcome {
        Pause pause();
    }

    /** A reply for each key that was asked for. */
    record Replies(Map<String, Reply> byKey, Pause pause) implements Outcome {
        /** The same reply for all keys. */
        public static Replies all(List<String> keys, Reply reply, Pause pause) {
            Map<String, Reply> byKey = new LinkedHashMap<>();
            keys.forEach(key -> byKey.put(key, reply));
            return new Replies(byKey, pause);
        }
    }

    /** The answer takes another request: after a redirect, or for the next page. */
    record FollowUp(Request next, Pause pause) implements Outcome {}

    /** The end of a preload. */
    record Loaded(Reply.@Nullable Failed failure, Pause pause) implements Outcome {}
}
