package io.polyband.job.view;

import io.polyband.job.stage.LaneKeys;
import io.polyband.lane.Lanes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** Keeps what a subtask has on its heap in keyed state, lane by lane, so that it follows the lanes when the job is rescaled. */
final class LaneList<V> {
    private static final LaneKeys KEYS = new LaneKeys(Lanes.FIRST);

    private final AbstractStreamOperator<?> operator;
    private final Stored<V> format;
    private final ListState<byte[]> state;
    private final Map<Integer, List<byte[]>> next = new HashMap<>();

    LaneList(AbstractStreamOperator<?> operator, StateInitializationContext context, String name, Stored<V> format) {
        this.operator = operator;
        this.format = format;
        state = context.getKeyedStateStore().getListState(Stored.list(name));
    }

    /** The lanes of an operator's subtask. */
    static int[] lanesOf(AbstractStreamOperator<?> operator) {
        TaskInfo task = operator.getRuntimeContext().getTaskInfo();
        return Lanes.FIRST
                .all()
                .filter(lane ->
                        Lanes.FIRST.subtask(lane, task.getNumberOfParallelSubtasks()) == task.getIndexOfThisSubtask())
                .toArray();
    }

    /** Flink's key for a lane. */
    static int keyOf(int lane) {
        return KEYS.of(lane);
    }

    void restore(Consumer<V> each) throws Exception {
        for (int lane : lanesOf(operator)) {
            operator.setCurrentKey(keyOf(lane));
            state.get().forEach(stored -> each.accept(format.decode(stored)));
        }
    }

    /** Notes a value for the next {@link #save}, in the lane of this key. */
    void add(String key, V value) throws IOException {
        next.computeIfAbsent(Lanes.FIRST.of(key), lane -> new ArrayList<>()).add(format.encode(value));
    }

    /** Replaces what was saved before. */
    void save() throws Exception {
        for (int lane : lanesOf(operator)) {
            operator.setCurrentKey(keyOf(lane));
            state.update(next.getOrDefault(lane, List.of()));
        }
        next.clear();
    }
}
