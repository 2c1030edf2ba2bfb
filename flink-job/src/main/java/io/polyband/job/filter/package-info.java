/** The stage that every tick reaches, and few leave. */
@NullMarked
package io.polyband.job.filter;

import org.jspecify.annotations.NullMarked;
