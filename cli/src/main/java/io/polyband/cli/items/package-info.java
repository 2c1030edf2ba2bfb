/** A job's items as people want to see them: with their last values, their troubles, and the queries and rows that read them. */
@NullMarked
package io.polyband.cli.items;

import org.jspecify.annotations.NullMarked;
