/** The job's statistics, whose time never runs ahead of the results that can be read. */
@NullMarked
package io.polyband.job.stats;

import org.jspecify.annotations.NullMarked;
