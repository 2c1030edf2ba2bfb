package io.polyband.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.definition.Recipes;
import io.polyband.expression.Postfix;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The record of the topic of source formulas: what sources are to compute.
 *
 * @param since when the job wrote it, in epoch milliseconds. Earlier bands are from queries that may have gone.
 */
public record RecipeRecord(Recipes recipes, long since) {
    public static final String KEY = "definitions";

    private static final int VERSION = 1;

    public byte[] toJson() {
        return Json.object(json -> {
            json.writeNumberField("version", VERSION);
            json.writeNumberField("since", since);
            json.writeArrayFieldStart("definitions");
            for (Recipes.Recipe recipe : recipes.all()) {
                json.writeStartObject();
                json.writeStringField("name", recipe.name());
                json.writeBooleanField("atSource", recipe.atSource());
                writeFormula(json, "formula", recipe.formula());
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    /** Throws a {@link BadInputException} if this version cannot read the record. */
    public static RecipeRecord read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        if (json.path("version").asInt() != VERSION) {
            throw new BadInputException("the definitions are not of version " + VERSION);
        }
        List<Recipes.Recipe> all = new ArrayList<>();
        for (JsonNode recipe : json.path("definitions")) {
            all.add(new Recipes.Recipe(
                    recipe.path("name").asText(),
                    readFormula(recipe.path("formula")),
                    recipe.path("atSource").asBoolean()));
        }
        return new RecipeRecord(new Recipes(all), json.path("since").asLong());
    }

    /** Eight hex digits that change with any of the formulas, and are the same in every process. */
    public String revision() {
        CRC32 sum = new CRC32();
        sum.update(new RecipeRecord(recipes, 0).toJson());
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    public static void writeFormula(JsonGenerator json, String field, Postfix formula) throws IOException {
        json.writeArrayFieldStart(field);
        for (Postfix.Step step : formula.steps()) {
            if (step instanceof Postfix.Push push) {
                json.writeNumber(push.number());
            } else {
                json.writeString(step.word());
            }
        }
        json.writeEndArray();
    }

    public static Postfix readFormula(JsonNode steps) {
        return new Postfix(steps.valueStream()
                .map(step -> step.isNumber() ? new Postfix.Push(step.asDouble()) : Postfix.Step.of(step.asText()))
                .toList());
    }
}
