/** How state is stored. Flink sees byte arrays only, so no class name of ours is in a savepoint. */
@NullMarked
package io.polyband.job.state;

import org.jspecify.annotations.NullMarked;
