/** Turns changes of queries into subscriptions to items, and into work for the shard that owns each query. */
@NullMarked
package io.polyband.plan;

import org.jspecify.annotations.NullMarked;
