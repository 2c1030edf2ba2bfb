/** Makes a view's requests to any service, within its budget, its rate limit and its deadlines. */
@NullMarked
package io.polyband.view.lookup;

import org.jspecify.annotations.NullMarked;
