/**
 * {@code polyband audit}: reads a job's topics, puts ticks and results in time order on disk, has
 * {@link io.polyband.audit.Auditor} judge them, and reports. It writes to no topic, and creates none.
 */
@NullMarked
package io.polyband.cli.audit;

import org.jspecify.annotations.NullMarked;
