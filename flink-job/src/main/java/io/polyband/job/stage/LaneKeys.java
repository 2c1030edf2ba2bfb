package io.polyband.job.stage;

import io.polyband.lane.Lanes;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** For each lane, the least key that Flink puts in the key group of that number. Savepoints depend on it. */
public final class LaneKeys implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int[] keys;

    public LaneKeys(Lanes lanes) {
        keys = new int[lanes.count()];
        Arrays.fill(keys, -1);
        for (int key = 0, found = 0; found < keys.length; key++) {
            int lane = KeyGroupRangeAssignment.assignToKeyGroup(key, keys.length);
            if (keys[lane] < 0) {
                keys[lane] = key;
                found++;
            }
        }
    }

    public int of(int lane) {
        return keys[lane];
    }
}
