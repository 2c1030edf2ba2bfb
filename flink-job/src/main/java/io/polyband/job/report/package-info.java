/** The last stage: one subtask that writes the statistics, and lets the readers read on. */
@NullMarked
package io.polyband.job.report;

import org.jspecify.annotations.NullMarked;
