/** The stage that owns the queries. Each of its subtasks is one shard's planner. */
@NullMarked
package io.polyband.job.planner;

import org.jspecify.annotations.NullMarked;
