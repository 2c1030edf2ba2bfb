/** Certificates and keys from PEM files. */
@NullMarked
package io.polyband.tls;

import org.jspecify.annotations.NullMarked;
