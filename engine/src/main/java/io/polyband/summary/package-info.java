/** Figures for each period of a query, worked out from its results alone, each with an error that covers the truth. */
@NullMarked
package io.polyband.summary;

import org.jspecify.annotations.NullMarked;
