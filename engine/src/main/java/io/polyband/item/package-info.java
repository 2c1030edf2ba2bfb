/** What the job can tell people about its items: their last values, their troubles, and why one has no tick. No result depends on it. */
@NullMarked
package io.polyband.item;

import org.jspecify.annotations.NullMarked;
