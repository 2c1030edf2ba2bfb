/** Opens state of formats 1 and 2. Two operators keep the ids under which it was saved. They lie on the way from the
 * queries topic to the clock, hand all that they hold to today's stages when the run starts, and are empty from then on. */
@NullMarked
package io.polyband.job.upgrade;

import org.jspecify.annotations.NullMarked;
