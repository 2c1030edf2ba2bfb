package io.polyband.audit;

import io.polyband.audit.CorrectedHistory.Origin;
import io.polyband.audit.Finding.UncheckedStretch;
import io.polyband.audit.Versions.Version;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.query.Alert;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One query through time: its standing result, the truth of the definition that this answers, and the judgement. */
final class AuditedQuery {
    /** How the query counts at each tick time, for as long as nothing touches it. */
    private enum Grade {
        UNCOUNTED,
        OK,
        NOT_OK,
        NO_RESULT_YET
    }

    private final String id;
    private final Versions definitions;
    private final AuditedItems items;
    private final @Nullable AuditedFamilies families;
    private final Tally tally;
    private final FalseWatch falseWatch;
    private final @Nullable Corrector corrector;
    private List<AlertWatch> alertWatches = List.of();

    /** The alerts whose last yes or no, before the audit's start, was a yes. */
    private final Set<String> raisedEarlier = new HashSet<>();

    private @Nullable Result result;
    private long writtenAt;
    private boolean resultIsNew;
    private long staleSince;
    private boolean suspended;
    private @Nullable Truth truth;
    private int version;

    private Grade grade = Grade.UNCOUNTED;
    private long gradedAt;
    private @Nullable Obstacle obstacle;
    private Tally.Mark obstructedSince;

    /** Whether the query is listed for the next judgement. */
    boolean touched;

    AuditedQuery(
            String id,
            Versions definitions,
            AuditedItems items,
            @Nullable AuditedFamilies families,
            Tally tally,
            @Nullable Corrector corrector) {
        this.id = id;
        this.definitions = definitions;
        this.items = items;
        this.families = families;
        this.tally = tally;
        this.corrector = corrector;
        falseWatch = new FalseWatch(id, tally);
        obstructedSince = tally.mark();
    }

    /** Follows a definition's truth before there is any result. */
    void expect(Truth expected) {
        follow(expected);
    }

    /** Leaves the query unchecked until its next result. */
    void suspend() {
        suspended = true;
    }

    void take(Result next, long nextWrittenAt) {
        if (result == null || result.status() != Status.STALE) {
            staleSince = next.ts();
        }
        result = next;
        writtenAt = nextWrittenAt;
        resultIsNew = true;
        suspended = false;
    }

    /** Notes what a result from before the audit's start said of the alerts. */
    void recall(Result earlier) {
        raisedEarlier.retainAll(earlier.alerts().keySet());
        earlier.alerts().forEach((name, verdict) -> {
            if (verdict == Alert.Verdict.YES) {
                raisedEarlier.add(name);
            } else if (verdict == Alert.Verdict.NO) {
                raisedEarlier.remove(name);
            }
        });
    }

    void move(int slot) {
        if (truth != null) {
            truth.move(slot);
        }
    }

    /** Judges the present state, once all ticks and results of the present time have been taken. */
    void judge() {
        if (truth != null) {
            truth.settle();
        }
        boolean causedByLateTick = resultIsNew && result != null && result.late();
        if (resultIsNew && result != null) {
            resultIsNew = false;
            follow(result.status() == Status.REMOVED ? null : truthAnswered(result));
            raisedEarlier.clear();
        }
        if (suspended) {
            skip(Obstacle.NO_RESULT, causedByLateTick);
        } else if (result != null && truth != null) {
            judge(result, truth, causedByLateTick);
        } else if (result != null) {
            skip(result.status() == Status.REMOVED ? null : Obstacle.DEFINITION_GONE, causedByLateTick);
        } else if (truth != null) {
            judgeWithoutResult(truth);
        }
    }

    /** Ends whatever is open. */
    void end() {
        falseWatch.end(false);
        alertWatches.forEach(AlertWatch::end);
        count(Grade.UNCOUNTED, null);
    }

    private void judge(Result standing, Truth actual, boolean causedByLateTick) {
        Falsehood falsehood = Falsehood.of(standing, actual);
        if (falsehood == null) {
            falseWatch.end(causedByLateTick);
        } else {
            falseWatch.falseNow(falsehood, standing, actual);
        }
        if (actual instanceof InstanceTruth
                && !alertWatches.stream()
                        .map(AlertWatch::alert)
                        .toList()
                        .equals(actual.query().alerts())) {
            watch(actual.query().alerts());
        }
        boolean missesAlert = false;
        for (int index = 0; index < alertWatches.size(); index++) {
            missesAlert |= alertWatches.get(index).update(standing, actual);
        }
        boolean defined = actual.kind() == Truth.Kind.DEFINED;
        count(!defined ? Grade.UNCOUNTED : standing.status() == Status.OK ? Grade.OK : Grade.NOT_OK, obstacle(actual));
        if (corrector == null) {
            return;
        }
        if (falsehood != null || missesAlert || (defined && lacksTicks(standing, actual))) {
            corrector.correct(actual, standing, tally.now);
        } else {
            corrector.keep(standing, obstacle == null ? Origin.PUBLISHED : Origin.UNCHECKED, tally.now);
        }
    }

    private void judgeWithoutResult(Truth actual) {
        boolean defined = actual.kind() == Truth.Kind.DEFINED;
        count(defined ? Grade.NO_RESULT_YET : Grade.UNCOUNTED, obstacle(actual));
        if (corrector != null && (defined || corrector.isCorrecting())) {
            corrector.correct(actual, null, tally.now);
        }
    }

    private void skip(@Nullable Obstacle why, boolean causedByLateTick) {
        falseWatch.end(causedByLateTick);
        alertWatches.forEach(AlertWatch::end);
        count(Grade.UNCOUNTED, why);
        if (corrector != null && result != null) {
            corrector.keep(result, why == null ? Origin.PUBLISHED : Origin.UNCHECKED, tally.now);
        }
    }

    /** Whether the result has no value, or calls items silent that have all ticked since. */
    private boolean lacksTicks(Result standing, Truth actual) {
        if (standing.status() != Status.STALE || actual instanceof InstanceTruth) {
            return !standing.hasValue();
        }
        Result.Fault fault = standing.fault();
        return (fault == null || fault.items().isEmpty())
                ? actual.items().stream().allMatch(this::hasTickedSinceStale)
                : fault.items().stream().map(items::named).allMatch(this::hasTickedSinceStale);
    }

    private boolean hasTickedSinceStale(@Nullable AuditedItem item) {
        return item != null && item.ts >= staleSince;
    }

    /** Where the records leave several definitions possible, the result has the benefit of the doubt. */
    private @Nullable Truth truthAnswered(Result answer) {
        if (answer.instance() != null) {
            return families == null ? null : families.truthOf(answer.digest(), id);
        }
        Truth likeliest = null;
        int number = version;
        for (Version candidate : definitions.candidates(answer, writtenAt, version)) {
            Truth other = truth instanceof FormulaTruth && truth.query().equals(candidate.query())
                    ? truth
                    : items.truthOf(candidate.query());
            boolean fits = Falsehood.of(answer, other) == null;
            if (fits || likeliest == null) {
                likeliest = other;
                number = candidate.number();
            }
            if (fits) {
                break;
            }
        }
        version = number;
        return likeliest;
    }

    @SuppressWarnings("ReferenceEquality") // A truth is state, and the same one needs no change.
    private void follow(@Nullable Truth next) {
        if (next != truth) {
            if (truth != null) {
                truth.items().forEach(item -> item.readers.remove(this));
            }
            for (int slot = 0; next != null && slot < next.items().size(); slot++) {
                next.items().get(slot).readers.add(this, slot);
            }
            truth = next;
        } else if (raisedEarlier.isEmpty()) {
            return;
        }
        watch(next == null ? List.of() : next.query().alerts());
    }

    /** An alert that a new definition leaves as it was is watched without a break. */
    private void watch(List<Alert> alerts) {
        List<AlertWatch> earlier = new ArrayList<>(alertWatches);
        List<AlertWatch> watches = new ArrayList<>();
        for (Alert alert : alerts) {
            boolean raised = raisedEarlier.contains(alert.name());
            AlertWatch watch = earlier.stream()
                    .filter(other -> !raised && other.alert().equals(alert))
                    .findAny()
                    .orElseGet(() -> new AlertWatch(id, alert, raised, tally));
            earlier.remove(watch);
            watches.add(watch);
        }
        earlier.forEach(AlertWatch::end);
        alertWatches = watches;
    }

    private void count(Grade nextGrade, @Nullable Obstacle nextObstacle) {
        if (nextGrade != grade) {
            long times = tally.tickTimes - gradedAt;
            tally.checked += grade == Grade.UNCOUNTED ? 0 : times;
            tally.ok += grade == Grade.OK ? times : 0;
            tally.beforeFirstResult += grade == Grade.NO_RESULT_YET ? times : 0;
            grade = nextGrade;
            gradedAt = tally.tickTimes;
        }
        if (nextObstacle != obstacle) {
            if (obstacle != null) {
                tally.unchecked += tally.weightSince(obstructedSince);
                tally.findings.accept(new UncheckedStretch(id, tally.stretchSince(obstructedSince), obstacle));
            }
            obstacle = nextObstacle;
            obstructedSince = tally.mark();
        }
    }

    private static @Nullable Obstacle obstacle(Truth truth) {
        return switch (truth.kind()) {
            case DEFINED, UNDEFINED -> null;
            case UNDECIDABLE -> Obstacle.UNDECIDABLE;
            case LOST -> Obstacle.TICKS_GONE;
        };
    }
}
