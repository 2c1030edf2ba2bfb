package io.polyband.cli.audit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.Auditor.Window;
import io.polyband.audit.Finding;
import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.MissedAlert;
import io.polyband.audit.Finding.UncheckedStretch;
import io.polyband.cli.audit.TopicAudit.Outcome;
import java.io.IOException;
import java.io.PrintWriter;

/** Collects an audit's findings, and gives them as one line of JSON and as a few lines for people. */
final class AuditReport implements AutoCloseable {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    private final FindingList<FalseStretch> falseStretches =
            new FindingList<>("falseStretches", FindingJson::of, Wording::of);
    private final FindingList<MissedAlert> missedAlerts =
            new FindingList<>("missedAlerts", FindingJson::of, Wording::of);
    private final FindingList<UncheckedStretch> uncheckedStretches =
            new FindingList<>("uncheckedStretches", FindingJson::of, Wording::of);

    void add(Finding finding) {
        if (finding instanceof FalseStretch found) {
            falseStretches.add(found);
        } else if (finding instanceof MissedAlert found) {
            missedAlerts.add(found);
        } else {
            uncheckedStretches.add((UncheckedStretch) finding);
        }
    }

    /** Whether no result was false and no alert was missed. */
    boolean isClean() {
        return falseStretches.size() + missedAlerts.size() == 0;
    }

    void write(Outcome outcome, PrintWriter out) throws IOException {
        Summary summary = outcome.summary();
        Window judged = outcome.judged();
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeNumberField("checked", summary.checked());
            json.writeNumberField("violations", summary.violations());
            json.writeNumberField("okShare", summary.okShare());
            json.writeObjectField("from", judged == null ? null : judged.from());
            json.writeObjectField("to", judged == null ? null : judged.to());
            json.writeNumberField("unchecked", summary.unchecked());
            falseStretches.write(json);
            missedAlerts.write(json);
            uncheckedStretches.write(json);
            json.writeEndObject();
        }
        out.println();
    }

    void tell(Outcome outcome, PrintWriter err) {
        falseStretches.tell(err);
        missedAlerts.tell(err);
        uncheckedStretches.tell(err);
        Summary summary = outcome.summary();
        Window judged = outcome.judged();
        if (summary.beforeFirstResult() > 0) {
            err.println("Before their query's first result, and so not ok: "
                    + Wording.count(summary.beforeFirstResult(), "true value") + ".");
        }
        if (judged == null || (isClean() && summary.checked() == summary.beforeFirstResult())) {
            err.println("Nothing was checked: at no time was there both a result and a true value to hold against it.");
        } else {
            String found = String.join(
                    ", ",
                    Wording.count(falseStretches.size(), "false stretch"),
                    Wording.count(missedAlerts.size(), "missed alert"),
                    Wording.count(uncheckedStretches.size(), "unchecked stretch"));
            err.println(Wording.of(summary, judged, found));
        }
    }

    @Override
    public void close() {
        try (falseStretches;
                missedAlerts) {
            uncheckedStretches.close();
        }
    }
}
