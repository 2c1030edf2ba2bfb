package io.polyband.job.view;

import io.polyband.config.view.ViewSettings;
import io.polyband.source.EventDecoder;
import io.polyband.view.local.LocalView;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Requester;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills a view at its start, and tries again a few times if that fails. Except where it says so, it runs on the task thread. */
final class Preloader {
    private static final Logger LOG = LoggerFactory.getLogger(Preloader.class);

    /** The view starts after this long, even if the preload is still under way. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private static final Duration FIRST_RETRY = Duration.ofSeconds(5);
    private static final int MOST_ATTEMPTS = 8;

    private final ViewSettings settings;
    private final LocalView view;
    private final Host host;
    private int attempts;
    private boolean done;
    private @Nullable String problem;

    /** The operator. */
    interface Host {
        /** Runs a step on the task thread. It may be called from any. */
        void mail(ThrowingRunnable<Exception> step);

        void after(Duration delay, Runnable step);

        void accept(String key, Reply reply, long at);

        /** The view need wait no longer. It may be called more than once. */
        void start();
    }

    Preloader(ViewSettings settings, LocalView view, Host host, boolean done) {
        this.settings = settings;
        this.view = view;
        this.host = host;
        this.done = done;
    }

    void begin(Requester requester) {
        attempts++;
        boolean empty = view.size() == 0;
        // A view that has values need not wait for more.
        if (done || !requester.preload(this::take) || !empty) {
            host.start();
        } else {
            host.after(LONGEST_WAIT, host::start);
        }
    }

    void ended(@Nullable String failure, Requester requester) {
        done = failure == null;
        if (failure != null) {
            problem = "the preload failed: " + failure;
            LOG.warn("View '{}' starts without its preload: {}.", settings.id(), failure);
            if (attempts < MOST_ATTEMPTS) {
                host.after(FIRST_RETRY.multipliedBy(1L << (attempts - 1)), () -> begin(requester));
            }
        } else {
            problem = null;
        }
        if (done && isFull()) {
            LOG.warn("View '{}' is full after its preload. Raise max-keys if it is to hold more.", settings.id());
        }
        host.start();
    }

    boolean isDone() {
        return done;
    }

    /** Why the view lacks its preload, if it does. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** On a thread of the service, which reads no further until the view has taken these. */
    private boolean take(Map<String, Reply.Found> records) {
        long at = System.currentTimeMillis();
        BlockingQueue<Boolean> room = new ArrayBlockingQueue<>(1);
        host.mail(() -> {
            records.forEach((key, record) -> {
                if (!isFull() && key.length() <= EventDecoder.MAX_KEY_LENGTH && !view.has(key)) {
                    host.accept(key, record, at);
                }
            });
            room.add(!isFull());
        });
        try {
            return room.take();
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean isFull() {
        return view.size() >= settings.upkeep().maxKeys();
    }
}
