/** Passes news to the log and to the author's listeners. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.listen;

import org.jspecify.annotations.NullMarked;
