/** The stage that makes one band of what the shards propose for an item, and writes it to the bands topic. */
@NullMarked
package io.polyband.job.merge;

import org.jspecify.annotations.NullMarked;
