/** The stage that turns a shard's statements into results, and sees them to the broker. */
@NullMarked
package io.polyband.job.coordinator;

import org.jspecify.annotations.NullMarked;
