/** The stage that holds the tables, and the ways in which files and databases become its records. */
@NullMarked
package io.polyband.job.table;

import org.jspecify.annotations.NullMarked;
