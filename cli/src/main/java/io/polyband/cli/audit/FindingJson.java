package io.polyband.cli.audit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.audit.Finding;
import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.MissedAlert;
import io.polyband.audit.Finding.UncheckedStretch;
import io.polyband.audit.Finding.Worst;
import java.util.Locale;

/** An audit's findings as the elements of its report. */
final class FindingJson {
    private FindingJson() {}

    static ObjectNode of(FalseStretch found) {
        Worst worst = found.worst();
        ObjectNode json = withStretch(start(found), found)
                .put("reason", word(worst.falsehood()))
                .put("worstAt", worst.ts());
        putNumberOrNull(json, "trueValue", worst.trueValue());
        putNumberOrNull(json, "value", worst.value());
        putNumberOrNull(json, "error", worst.error());
        return found.late() ? json.put("late", true) : json;
    }

    static ObjectNode of(MissedAlert found) {
        return withStretch(start(found).put("alert", found.alert().name()), found)
                .put("peak", found.peak())
                .put("threshold", found.alert().threshold());
    }

    static ObjectNode of(UncheckedStretch found) {
        return withStretch(start(found), found).put("reason", word(found.obstacle()));
    }

    private static ObjectNode start(Finding found) {
        return JsonNodeFactory.instance.objectNode().put("query", found.query());
    }

    private static ObjectNode withStretch(ObjectNode json, Finding found) {
        json.put("from", found.stretch().from()).put("to", found.stretch().to());
        return found.stretch().ongoing() ? json.put("ongoing", true) : json;
    }

    private static void putNumberOrNull(ObjectNode json, String field, double number) {
        if (Double.isFinite(number)) {
            json.put(field, number);
        } else {
            json.putNull(field);
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
