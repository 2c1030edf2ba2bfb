/** One share of a job's queries: it puts its own statements in order, and keeps its results true. */
@NullMarked
package io.polyband.shard;

import org.jspecify.annotations.NullMarked;
