/** The source's side of the protocol: decides which ticks to send, and states the band that covers those it keeps back. Time is passed in, so the job, replay and the publisher all run these same classes. */
@NullMarked
package io.polyband.filter;

import org.jspecify.annotations.NullMarked;
