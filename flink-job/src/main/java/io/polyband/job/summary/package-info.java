/** The stage that turns the results of queries with summaries into one record for each period. */
@NullMarked
package io.polyband.job.summary;

import org.jspecify.annotations.NullMarked;
