/** The filter as one subtask of a job has it: some lanes of items, and the shards that have subscribed to each item. */
@NullMarked
package io.polyband.lane;

import org.jspecify.annotations.NullMarked;
