package io.polyband.device;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.definition.Recipes;
import io.polyband.feed.Json;
import io.polyband.feed.RecipeRecord;
import io.polyband.filter.Band;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Advice as a gateway sends it: in an MQTT message, or as the reply to a POST. */
public final class AdviceJson {
    private static final Logger LOG = LoggerFactory.getLogger(AdviceJson.class);

    private AdviceJson() {}

    public static byte[] write(Advice advice) {
        return Json.object(json -> {
            if (!advice.bands().isEmpty()) {
                json.writeObjectFieldStart("bands");
                for (Map.Entry<String, Band> band : advice.bands().entrySet()) {
                    json.writeFieldName(band.getKey());
                    writeBand(json, band.getValue());
                }
                json.writeEndObject();
            }
            Advice.Formulas formulas = advice.formulas();
            if (formulas != null) {
                json.writeObjectFieldStart("formulas");
                for (Recipes.Recipe recipe : formulas.recipes().all()) {
                    RecipeRecord.writeFormula(json, recipe.name(), recipe.formula());
                }
                json.writeEndObject();
                if (!formulas.revision().isEmpty()) {
                    json.writeStringField("rev", formulas.revision());
                }
            }
            if (advice.resendAfter() != null) {
                json.writeNumberField("resend", advice.resendAfter());
            }
        });
    }

    /** A band that cannot be read counts as 0, and formulas that cannot be read as none. */
    public static Advice read(byte[] message) {
        JsonNode json = Json.tree(message);
        Map<String, Band> bands = new LinkedHashMap<>();
        json.path("bands").forEachEntry((channel, band) -> bands.put(channel, readBand(band)));
        return new Advice(
                bands,
                json.has("formulas") ? readFormulas(json) : null,
                0,
                json.path("resend").isNumber()
                        ? Long.valueOf(json.path("resend").asLong())
                        : null);
    }

    private static void writeBand(JsonGenerator json, Band band) throws IOException {
        if (band.equals(Band.UNREAD)) {
            json.writeNull();
            return;
        }
        double[] numbers = {band.width(), band.share(), band.low(), band.high(), band.shrink(), band.least()};
        int needed = band.shrink() > 0 ? (band.least() > 0 ? 6 : 5) : band.share() > 0 ? 2 : 1;
        json.writeStartArray();
        for (double number : Arrays.copyOf(numbers, needed)) {
            if (Double.isFinite(number)) {
                json.writeNumber(number);
            } else {
                json.writeNull();
            }
        }
        json.writeEndArray();
    }

    private static Band readBand(JsonNode band) {
        try {
            return band.isNull()
                    ? Band.UNREAD
                    : new Band(
                            band.path(0).asDouble(0),
                            band.path(1).asDouble(0),
                            band.path(2).asDouble(Double.NEGATIVE_INFINITY),
                            band.path(3).asDouble(Double.POSITIVE_INFINITY),
                            band.path(4).asDouble(0),
                            band.path(5).asDouble(0));
        } catch (IllegalArgumentException e) {
            return Band.EXACT;
        }
    }

    private static Advice.Formulas readFormulas(JsonNode json) {
        try {
            List<Recipes.Recipe> all = json.path("formulas")
                    .propertyStream()
                    .map(named -> new Recipes.Recipe(named.getKey(), RecipeRecord.readFormula(named.getValue()), true))
                    .toList();
            return new Advice.Formulas(new Recipes(all), json.path("rev").asText());
        } catch (BadInputException e) {
            LOG.warn("Cannot read the job's formulas, so none is computed: {}", e.getMessage());
            return Advice.Formulas.NONE;
        }
    }
}
