/** The filter as a job runs it: divided into lanes, each with its own clock, and following the changes of queries. */
@NullMarked
package io.polyband.lane;

import org.jspecify.annotations.NullMarked;
