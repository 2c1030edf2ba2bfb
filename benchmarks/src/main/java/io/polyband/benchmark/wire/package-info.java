/** What devices cost: the bytes on one device's link, and the load of a fleet on one gateway. */
@NullMarked
package io.polyband.benchmark.wire;

import org.jspecify.annotations.NullMarked;
