/** Named formulas, and the names with placeholders by which one definition or one family stands for many. */
@NullMarked
package io.polyband.definition;

import org.jspecify.annotations.NullMarked;
