/** The records that pass between a source and the job: ticks one way, and bands the other. */
@NullMarked
package io.polyband.feed;

import org.jspecify.annotations.NullMarked;
