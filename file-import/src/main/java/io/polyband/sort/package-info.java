/** Sorts more entries than fit in memory, through a temporary file that is gone however the process ends. */
@NullMarked
package io.polyband.sort;

import org.jspecify.annotations.NullMarked;
