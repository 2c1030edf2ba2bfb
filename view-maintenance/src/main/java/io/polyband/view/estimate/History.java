package io.polyband.view.estimate;

import io.polyband.view.field.StoredValues;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What the look-ups of one key have shown about how it changes. Immutable. */
public final class History {
    /** The history of a key that has been looked up once at most. */
    public static final History NONE = new History(ChangeModel.Evidence.NONE, Map.of(), ScheduleModel.Evidence.NONE);

    private final ChangeModel.Evidence changes;
    private final Map<String, FieldModel.Evidence> moves;

    private final ScheduleModel.Evidence schedule;

    History(ChangeModel.Evidence changes, Map<String, FieldModel.Evidence> moves, ScheduleModel.Evidence schedule) {
        this.schedule = schedule;
        this.changes = changes;
        this.moves = moves;
    }

    ChangeModel.Evidence changes() {
        return changes;
    }

    ScheduleModel.Evidence schedule() {
        return schedule;
    }

    FieldModel.Evidence moves(String field) {
        return moves.getOrDefault(field, FieldModel.Evidence.NONE);
    }

    public void write(DataOutput out) throws IOException {
        out.writeDouble(changes.changes());
        out.writeDouble(changes.slides());
        out.writeDouble(changes.events());
        out.writeInt(moves.size());
        for (Map.Entry<String, FieldModel.Evidence> field : moves.entrySet()) {
            StoredValues.writeText(out, field.getKey());
            out.writeDouble(field.getValue().moves());
            out.writeDouble(field.getValue().squares());
            out.writeDouble(field.getValue().distance());
            out.writeDouble(field.getValue().spread());
        }
        schedule.write(out);
    }

    public static History read(DataInput in, int format) throws IOException {
        ChangeModel.Evidence changes = new ChangeModel.Evidence(in.readDouble(), in.readDouble(), in.readDouble());
        Map<String, FieldModel.Evidence> moves = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            moves.put(
                    StoredValues.readText(in),
                    new FieldModel.Evidence(in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble()));
        }
        return new History(changes, moves, format == 1 ? ScheduleModel.Evidence.NONE : ScheduleModel.Evidence.read(in));
    }
}
