/** Look-ups in a service that answers HTTP with JSON. */
@NullMarked
package io.polyband.view.http;

import org.jspecify.annotations.NullMarked;
