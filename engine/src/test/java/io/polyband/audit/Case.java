package io.polyband.audit;

import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.Auditor.Window;
import io.polyband.audit.CorrectedHistory.Origin;
import io.polyband.audit.ResultLedger.Arrival;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Tick;
import io.polyband.query.Alert.Verdict;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Ticks and results in the order in which they were written, and what an audit makes of them. */
final class Case {
    record Line(Result result, Origin origin) {}

    private record Event(long ts, Consumer<Auditor> give) {}

    final Versions definitions;
    final List<Finding> findings = new ArrayList<>();
    final List<Line> history = new ArrayList<>();
    boolean ticksLost;

    private final List<Query> fileQueries;
    private final ResultLedger ledger = new ResultLedger();
    private final List<Event> events = new ArrayList<>();

    Case(Query... inFile) {
        fileQueries = List.of(inFile);
        definitions = new Versions(fileQueries);
    }

    static Result result(long ts, Status status, double value, double error, Map<String, Verdict> alerts) {
        return new Result("q", ts, status, value, error, null, false, null, alerts);
    }

    static Result ok(long ts, double value, double error) {
        return result(ts, Status.OK, value, error, Map.of());
    }

    static Result labelled(Result result, String revision, String digest) {
        return new Result(
                result.query(),
                result.ts(),
                result.status(),
                result.value(),
                result.error(),
                null,
                false,
                revision,
                result.alerts(),
                null,
                digest,
                result.run(),
                null);
    }

    Case tick(String item, long ts, double value) {
        return tick(new Tick(item, ts, value), false);
    }

    Case tick(Tick tick, boolean late) {
        events.add(new Event(tick.ts(), auditor -> auditor.accept(tick, late)));
        return this;
    }

    Case publish(Result result) {
        return publish(result, 0);
    }

    Case publish(Result result, long writtenAt) {
        Arrival arrival = new Arrival(writtenAt, events.size());
        ledger.note(result, arrival);
        events.add(new Event(result.ts(), auditor -> {
            if (ledger.stands(result, arrival)) {
                auditor.accept(result, writtenAt);
            }
        }));
        return this;
    }

    Summary auditTo(long to) {
        return audit(Long.MIN_VALUE, to);
    }

    Summary audit(long from, long to) {
        Auditor auditor = new Auditor(
                definitions,
                item -> ticksLost,
                RecordedRows.NONE,
                new Window(from, to),
                findings::add,
                (result, origin) -> history.add(new Line(result, origin)));
        fileQueries.forEach(auditor::expect);
        events.stream()
                .sorted(Comparator.comparingLong(Event::ts))
                .forEach(event -> event.give().accept(auditor));
        return auditor.finish();
    }

    <F extends Finding> List<F> found(Class<F> kind) {
        return findings.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
