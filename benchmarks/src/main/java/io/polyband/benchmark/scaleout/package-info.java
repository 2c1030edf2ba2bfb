/** How the job's records and state spread over its subtasks as the parallelism rises. It counts, and does not time. */
@NullMarked
package io.polyband.benchmark.scaleout;

import org.jspecify.annotations.NullMarked;
