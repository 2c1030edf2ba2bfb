package io.polyband.view.local;

import static java.util.Objects.requireNonNull;

import io.polyband.view.lookup.Question;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.where.Verdict;
import io.polyband.view.window.KeyCount;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One window on its way to an answer: {@link #plan} it, give the replies to the view, then {@link #answer}. */
public final class Evaluation {
    /** An accuracy target is aimed at with this share of the errors that it allows, since the estimate errs too. */
    private static final double CAUTION = 0.8;

    /** The least wall-clock time between two look-ups of a key that is already newer than the window. */
    private static final long BACKLOG_REST_MILLIS = 1000;

    /** Under an accuracy target, one part in this many of the budget goes to spot checks. */
    private static final int SPOT_CHECK_SHARE = 10;

    private static final LookupPolicy AT_RANDOM = LookupPolicy.named("random");

    private final Prospect.Moment moment;
    private final LookupPolicy policy;
    private final Map<String, Prospect> prospects = new HashMap<>();
    private int beyondLimit;

    private record Ranked(Prospect prospect, double priority) {}

    Evaluation(Prospect.Moment moment, LookupPolicy policy) {
        this.moment = moment;
        this.policy = policy;
    }

    /** Whether there is room for another candidate. One for which there is none counts as missing. */
    boolean admit() {
        boolean room = prospects.size() < moment.spec().maxKeys();
        beyondLimit += room ? 0 : 1;
        return room;
    }

    void add(KeyCount count, Entry entry) {
        prospects.put(count.key(), new Prospect(count, entry, moment));
    }

    @Nullable
    Entry entry(String key) {
        Prospect prospect = prospects.get(key);
        return prospect == null ? null : prospect.entry;
    }

    /** What the view has of a candidate. */
    public Question question(String key) {
        return new Question(key, requireNonNull(prospects.get(key)).entry.found());
    }

    /** The candidates that were left out because the window has more than the view's limit. */
    public int beyondLimit() {
        return beyondLimit;
    }

    /**
     * The keys to look up, the most useful first: as many as the budget allows or the accuracy target needs.
     *
     * @param busy keys that are being looked up already
     * @param spare the most keys to refresh whose value is newer than the window. On a backlog that is nearly all, and
     *     they should not use up a rate limit that new keys will need.
     */
    public List<String> plan(Predicate<String> busy, int spare) {
        List<Ranked> ranking = new ArrayList<>();
        for (Prospect prospect : prospects.values()) {
            boolean wanted = moment.spec().use() != ViewSpec.Use.EVENTS_THAT_WAIT || prospect.entry.recurs();
            if (wanted && !busy.test(prospect.key()) && !rests(prospect.entry)) {
                ranking.add(new Ranked(prospect, policy.priority(prospect)));
            }
        }
        ranking.sort(Comparator.comparingDouble(Ranked::priority)
                .reversed()
                .thenComparing(ranked -> ranked.prospect().key()));

        double excess = excessErrors();
        int spareLeft = spare;
        List<String> keys = new ArrayList<>();
        for (Ranked next : ranking) {
            if (keys.size() == moment.spec().budget() || next.priority() == LookupPolicy.NEVER) {
                break;
            }
            // Where few keys pass, an answer without any would meet the target. So a new key is always worth its
            // look-up.
            boolean needed = excess > 0 || next.prospect().fields() == null;
            if (needed && (!isNewerThanWindow(next.prospect().entry) || spareLeft-- > 0)) {
                keys.add(next.prospect().key());
                excess -= next.prospect().weight() * next.prospect().risk();
            }
        }
        if (excess <= 0) {
            addSpotChecks(keys, ranking);
        }
        return keys;
    }

    /** A view that believes itself right would never learn otherwise, so it also checks a few keys at random. */
    private void addSpotChecks(List<String> keys, List<Ranked> ranking) {
        int budget = moment.spec().budget();
        int checks = Math.max(1, Math.min(budget, prospects.size()) / SPOT_CHECK_SHARE);
        Set<String> chosen = Set.copyOf(keys);
        ranking.stream()
                .map(Ranked::prospect)
                .filter(prospect -> !chosen.contains(prospect.key()) && !isNewerThanWindow(prospect.entry))
                .map(prospect -> new Ranked(prospect, AT_RANDOM.priority(prospect)))
                .sorted(Comparator.comparingDouble(Ranked::priority))
                .limit(Math.min(checks, budget - keys.size()))
                .map(check -> check.prospect().key())
                .toList()
                .forEach(keys::add);
    }

    /** The expected wrong answers beyond those that the accuracy target allows. */
    private double excessErrors() {
        OptionalDouble target = moment.spec().accuracy();
        if (target.isEmpty()) {
            return Double.POSITIVE_INFINITY;
        }
        double allowed = CAUTION * (1 - target.getAsDouble());
        return beyondLimit * (1 - allowed)
                + prospects.values().stream()
                        .mapToDouble(prospect -> prospect.weight() * (prospect.risk() - allowed))
                        .sum();
    }

    private boolean rests(Entry entry) {
        long rest = Math.min(BACKLOG_REST_MILLIS, moment.spec().windows().slide() / 2);
        return entry.rests(moment.now(), moment.windowEnd())
                || (isNewerThanWindow(entry) && moment.now() - entry.fetchedAt < Math.max(1, rest));
    }

    private boolean isNewerThanWindow(Entry entry) {
        return entry.fields != null && entry.fetchedAt >= moment.windowEnd();
    }

    /** Joins the window with the values that the view has now. Where events go out, they are judged as they do, and not here. */
    public Answer answer() {
        if (moment.spec().use() != ViewSpec.Use.WINDOWS) {
            int unknown = (int) prospects.values().stream()
                    .filter(prospect -> prospect.entry.notFound && prospect.fields() == null)
                    .count();
            return new Answer(moment.windowEnd(), List.of(), prospects.size() + beyondLimit, 0, unknown, 1, doubt());
        }
        List<Answer.Row> rows = new ArrayList<>();
        int missing = beyondLimit;
        int notFound = 0;
        double errors = beyondLimit;
        for (Prospect prospect : prospects.values()) {
            Entry entry = prospect.entry;
            long count = prospect.count.count();
            double risk = prospect.riskAtWindowEnd();
            errors += risk;
            Verdict verdict = entry.fields == null
                    ? Verdict.UNKNOWN
                    : moment.spec().where().test(count, entry.fields);
            if (verdict == Verdict.YES) {
                Cached cached = new Cached(requireNonNull(entry.fields), entry.fetchedAt, 1 - risk);
                rows.add(new Answer.Row(prospect.key(), count, cached));
            } else if (verdict == Verdict.UNKNOWN) {
                missing++;
                notFound += entry.notFound ? 1 : 0;
            }
        }
        rows.sort(Comparator.comparing(Answer.Row::key));
        int candidates = prospects.size() + beyondLimit;
        double accuracy = candidates == 0 ? 1 : 1 - errors / candidates;
        return new Answer(moment.windowEnd(), rows, candidates, missing, notFound, accuracy, doubt());
    }

    private @Nullable String doubt() {
        List<Entry> entries =
                prospects.values().stream().map(prospect -> prospect.entry).toList();
        long failing = entries.stream()
                .filter(entry -> entry.setbacks > 0 && !entry.notFound)
                .count();
        if (failing > 0) {
            return "the last look-up failed for " + failing + " of the candidates";
        }
        if (!entries.isEmpty() && entries.stream().allMatch(entry -> entry.notFound)) {
            return "the service knows none of the candidates";
        }
        if (moment.spec().timed()
                && entries.stream().anyMatch(entry -> entry.fields != null)
                && entries.stream().allMatch(entry -> entry.version.changedAt().isEmpty())) {
            return "changed-at gives no time for any of the candidates";
        }
        for (String field : moment.spec().where().fields()) {
            if (entries.stream().anyMatch(entry -> entry.fields != null && !entry.fields.containsKey(field))) {
                return "where tests '" + field + "', and the values have no such field";
            }
        }
        return null;
    }
}
