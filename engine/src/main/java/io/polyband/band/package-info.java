/** What advises the filter: the interface that every policy has, and the merging of what several shards propose. */
@NullMarked
package io.polyband.band;

import org.jspecify.annotations.NullMarked;
