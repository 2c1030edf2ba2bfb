/** How the bytes of a user's file become text, for the configuration and for data files alike. */
@NullMarked
package io.polyband.text;

import org.jspecify.annotations.NullMarked;
