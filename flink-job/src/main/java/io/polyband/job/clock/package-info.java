/** The first stage: one subtask that hears the readers' progress and the changes of queries, and cuts epochs. */
@NullMarked
package io.polyband.job.clock;

import org.jspecify.annotations.NullMarked;
