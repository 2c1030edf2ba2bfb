package io.polyband.record;

import io.polyband.feed.Json;
import io.polyband.summary.PeriodSummary;
import java.util.Map;

/** The records of the summaries topic. */
public final class SummaryJson {
    private SummaryJson() {}

    public static byte[] write(PeriodSummary summary) {
        return Json.object(json -> {
            json.writeStringField("query", summary.query());
            json.writeNumberField("from", summary.from());
            json.writeNumberField("to", summary.to());
            json.writeNumberField("coverage", summary.coverage());
            if (summary.staleShare() > 0) {
                json.writeNumberField("staleShare", summary.staleShare());
            }
            for (Map.Entry<String, PeriodSummary.Figure> figure :
                    summary.figures().entrySet()) {
                json.writeObjectFieldStart(figure.getKey());
                json.writeNumberField("value", figure.getValue().value());
                json.writeNumberField("error", figure.getValue().error());
                json.writeEndObject();
            }
        });
    }
}
