package io.polyband.job.view;

import io.polyband.config.view.ViewSettings;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.input.Excerpt;
import io.polyband.view.field.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a key's fields into the ticks that a view's {@code publish} asks for. Not thread-safe. */
final class PublishedTicks {
    private final Map<String, String> fieldByItem;
    private @Nullable String problem;

    PublishedTicks(Map<String, String> fieldByItem) {
        this.fieldByItem = fieldByItem;
    }

    /** The ticks, except those whose item's name would be too long for a tick. */
    List<Tick> of(String key, Map<String, Value> fields, long ts) {
        List<Tick> ticks = new ArrayList<>();
        fieldByItem.forEach((template, field) -> {
            String item = template.replace(ViewSettings.KEY, key);
            if (item.length() > TickJson.MAX_ITEM_LENGTH) {
                problem = "'" + Excerpt.of(template) + "' is not published for the key '" + Excerpt.of(key)
                        + "', as an item's name has at most " + TickJson.MAX_ITEM_LENGTH + " characters";
            } else {
                ticks.add(new Tick(
                        item, ts, fields.getOrDefault(field, new Value.Null()).number()));
            }
        });
        return ticks;
    }

    /** Why a tick was left out since the last call, if one was. */
    @Nullable
    String takeProblem() {
        String taken = problem;
        problem = null;
        return taken;
    }
}
