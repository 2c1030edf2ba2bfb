/** The stage that proposes bands for one shard. It only advises, so neither results nor checkpoints ever wait for it. */
@NullMarked
package io.polyband.job.solver;

import org.jspecify.annotations.NullMarked;
