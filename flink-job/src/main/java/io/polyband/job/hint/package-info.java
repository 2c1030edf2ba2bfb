/** The stage that finds out why an item has no tick. */
@NullMarked
package io.polyband.job.hint;

import org.jspecify.annotations.NullMarked;
