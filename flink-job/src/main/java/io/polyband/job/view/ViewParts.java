package io.polyband.job.view;

import io.polyband.config.view.LookupSettings;
import io.polyband.config.view.ViewSettings;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.HttpEndpoint;
import io.polyband.view.lookup.HttpService;
import io.polyband.view.lookup.JdbcEndpoint;
import io.polyband.view.lookup.JdbcService;
import io.polyband.view.lookup.RateLimiter;
import io.polyband.view.lookup.Service;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.where.Where;
import io.polyband.view.window.SlidingWindows;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Makes a view's working parts from its settings. A mistake in them is a {@link BadInputException} with its place. */
public final class ViewParts {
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
                upkeep.maxKeys());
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

    static Service service(ViewSettings view) {
        LookupSettings lookup = lookup(view);
        try {
            if (lookup.backend() instanceof LookupSettings.Http http) {
                LookupSettings.Batch batch = http.batch();
                HttpEndpoint endpoint = new HttpEndpoint(
                        http.url(),
                        http.headers(),
                        lookup.fields(),
                        batch == null ? null : new HttpEndpoint.Batch(batch.size(), batch.records(), batch.key()));
                return new HttpService(endpoint, lookup.timeout(), lookup.concurrency());
            }
            LookupSettings.Jdbc jdbc = (LookupSettings.Jdbc) lookup.backend();
            JdbcEndpoint endpoint =
                    new JdbcEndpoint(jdbc.url(), jdbc.user(), jdbc.password(), jdbc.query(), lookup.fields());
            return new JdbcService(endpoint, lookup.timeout(), lookup.concurrency());
        } catch (IllegalArgumentException e) {
            throw view.error("lookup: " + e.getMessage());
        }
    }

    private static LookupSettings lookup(ViewSettings view) {
        if (view.lookup() == null) {
            throw view.error("'lookup' is missing; only replay-view does without it");
        }
        return view.lookup();
    }
}
