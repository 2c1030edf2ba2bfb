/** Look-ups in a database. */
@NullMarked
package io.polyband.view.jdbc;

import org.jspecify.annotations.NullMarked;
