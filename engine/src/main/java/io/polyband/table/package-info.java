/** Tables as of the clock. Their rows take effect at their times, and become the rows of the families that read them. */
@NullMarked
package io.polyband.table;

import org.jspecify.annotations.NullMarked;
