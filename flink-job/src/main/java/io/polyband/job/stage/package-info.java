/** What the stages of the job have in common: typed inputs, epochs as watermarks, and a way to the JobManager. */
@NullMarked
package io.polyband.job.stage;

import org.jspecify.annotations.NullMarked;
