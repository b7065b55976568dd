/** The frozen encoding, and the restart hash format built on it. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.digest;

import org.jspecify.annotations.NullMarked;
