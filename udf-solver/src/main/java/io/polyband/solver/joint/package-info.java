/** The default policy. It chooses all bands together by giving each query a price, learns how items move from their refreshes, and sends a band only where that saves more messages than it costs. */
@NullMarked
package io.polyband.solver.joint;

import org.jspecify.annotations.NullMarked;
