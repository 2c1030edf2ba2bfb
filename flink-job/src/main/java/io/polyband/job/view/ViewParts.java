package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.view.LookupSettings;
import io.polyband.config.view.ViewSettings;
import io.polyband.config.yaml.ConfigText;
import io.polyband.input.BadInputException;
import io.polyband.view.http.Credentials;
import io.polyband.view.http.HttpEndpoint;
import io.polyband.view.http.HttpService;
import io.polyband.view.http.JsonLayout;
import io.polyband.view.jdbc.JdbcEndpoint;
import io.polyband.view.jdbc.JdbcService;
import io.polyband.view.jdbc.RowLayout;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.RateLimiter;
import io.polyband.view.lookup.Service;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.where.Where;
import io.polyband.view.window.SlidingWindows;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a view's working parts from its settings. A mistake in them is a {@link BadInputException} with its place. */
public final class ViewParts {
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)auth|key|token|secret|cookie");

    private static final long TRANSIT_MILLIS = 200;

    private ViewParts() {}

    /** Checks all that the configuration's reader cannot, for a view that is to run in the job. It calls no service. */
    static void check(ViewSettings view) {
        if (view.events() == null) {
            throw view.error("'events' is missing; only replay-view does without it");
        }
        spec(view);
        service(view).close();
    }

    /** What the view computes over the given fields. */
    public static ViewSpec spec(ViewSettings view, List<String> fields) {
        ViewSettings.Upkeep upkeep = view.upkeep();
        Where where;
        try {
            where = view.where() == null ? Where.ALWAYS : Where.parse(view.where(), fields);
        } catch (IllegalArgumentException e) {
            throw view.error(String.valueOf(e.getMessage()));
        }
        return new ViewSpec(
                windows(view),
                where,
                fields,
                upkeep.budget(),
                upkeep.accuracy() == null ? OptionalDouble.empty() : OptionalDouble.of(upkeep.accuracy()),
                upkeep.maxKeys(),
                use(view),
                view.lookup() != null && view.lookup().changedAt() != null);
    }

    private static ViewSpec.Use use(ViewSettings view) {
        if (view.emit() == ViewSettings.Emit.WINDOWS) {
            return ViewSpec.Use.WINDOWS;
        }
        // A published field is needed whether or not its key comes again.
        return view.onMiss() != null && view.publish().isEmpty() ? ViewSpec.Use.EVENTS_THAT_WAIT : ViewSpec.Use.EVENTS;
    }

    public static LookupPolicy policy(ViewSettings.PolicyName name) {
        return LookupPolicy.named(name.name().toLowerCase(Locale.ROOT));
    }

    static ViewSpec spec(ViewSettings view) {
        return spec(view, List.copyOf(lookup(view).fields().keySet()));
    }

    static SlidingWindows windows(ViewSettings view) {
        return new SlidingWindows(
                view.window().size().toMillis(), view.window().slide().toMillis());
    }

    static RateLimiter limiter(ViewSettings view) {
        LookupSettings.RateLimit limit = lookup(view).rateLimit();
        return limit == null ? RateLimiter.unlimited() : new RateLimiter(limit.requests(), limit.span());
    }

    /** The milliseconds of an event's wait that are left once it has been read and before it must be sent; 0 if it does not wait. */
    static long waitMillis(ViewSettings view) {
        long wait = view.onMiss() == null ? 0 : view.onMiss().toMillis();
        return wait - Math.min(wait / 4, Math.max(wait / 20, TRANSIT_MILLIS));
    }

    /** Whether refreshes must leave half of the rate limit to misses, which could not wait for it to come back. */
    static boolean savesForMisses(ViewSettings view) {
        LookupSettings.RateLimit limit = lookup(view).rateLimit();
        return view.onMiss() != null
                && limit != null
                && limit.span().multipliedBy(2).compareTo(view.onMiss()) > 0;
    }

    static Service service(ViewSettings view) {
        LookupSettings lookup = lookup(view);
        ViewSettings.Preload preload = view.preload();
        try {
            if (lookup.backend() instanceof LookupSettings.Http http) {
                LookupSettings.Batch batch = http.batch();
                HttpEndpoint endpoint = new HttpEndpoint(
                        http.url(),
                        http.body(),
                        http.headers(),
                        credentials(http.auth()),
                        new JsonLayout(
                                lookup.fields(),
                                batch == null
                                        ? null
                                        : new JsonLayout.Batch(
                                                batch.size(),
                                                new JsonLayout.Records(batch.records(), batch.key(), batch.next())),
                                http.notFound(),
                                lookup.changedAt()),
                        preload == null
                                ? null
                                : new HttpEndpoint.Preload(
                                        preload.source(),
                                        new JsonLayout.Records(preload.records(), preload.key(), preload.next())));
                return new HttpService(endpoint, lookup.timeout(), lookup.concurrency());
            }
            LookupSettings.Jdbc jdbc = (LookupSettings.Jdbc) lookup.backend();
            return new JdbcService(
                    new JdbcEndpoint(jdbc.url(), jdbc.user(), jdbc.password(), jdbc.query()),
                    new RowLayout(
                            lookup.fields(),
                            lookup.changedAt(),
                            jdbc.types() == LookupSettings.Types.JSON,
                            preload == null ? null : new RowLayout.Preload(preload.source(), preload.key())),
                    lookup.timeout(),
                    lookup.concurrency());
        } catch (IllegalArgumentException e) {
            throw view.error("lookup: " + e.getMessage());
        }
    }

    private static @Nullable Credentials credentials(LookupSettings.@Nullable Auth auth) {
        if (auth instanceof LookupSettings.OAuth client) {
            return new Credentials.OAuth(
                    client.url(),
                    client.clientId(),
                    client.clientSecret(),
                    client.parameters(),
                    client.clientAuth() == LookupSettings.ClientAuth.BODY);
        }
        return auth instanceof LookupSettings.TokenFile file
                ? new Credentials.TokenFile(() -> ConfigText.of(Path.of(file.path())))
                : null;
    }

    /** A digest of all that settles which values a key has. Limits and credentials may change without changing it. */
    static String source(ViewSettings view) {
        LookupSettings lookup = lookup(view);
        Map<String, String> fields = new TreeMap<>(lookup.fields());
        if (lookup.backend() instanceof LookupSettings.Http http) {
            Map<String, String> headers = new TreeMap<>(http.headers());
            headers.keySet().removeIf(name -> CREDENTIAL.matcher(name).find());
            LookupSettings.Batch batch = Objects.requireNonNullElse(http.batch(), LookupSettings.Batch.NONE);
            return digest(fields, http.url(), http.body(), headers, batch.records(), batch.key());
        }
        LookupSettings.Jdbc jdbc = (LookupSettings.Jdbc) lookup.backend();
        return digest(
                fields, jdbc.url().replaceAll("(?i)password=[^&;]*", ""), jdbc.user(), jdbc.query(), jdbc.types());
    }

    /** A digest of what a preload brings. */
    static String preloaded(ViewSettings view) {
        ViewSettings.Preload preload = view.preload();
        return preload == null
                ? "none"
                : digest(
                        source(view),
                        preload.source(),
                        preload.records(),
                        preload.key(),
                        preload.next(),
                        view.upkeep().maxKeys());
    }

    /** A digest of what the joins' copies of the values depend on. */
    static String copied(ViewSettings view) {
        return digest(
                source(view), view.window().slide(), view.where(), view.upkeep().maxKeys());
    }

    private static String digest(@Nullable Object... parts) {
        return UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8)).toString();
    }

    private static LookupSettings lookup(ViewSettings view) {
        if (view.lookup() == null) {
            throw view.error("'lookup' is missing; only replay-view does without it");
        }
        return view.lookup();
    }
}
