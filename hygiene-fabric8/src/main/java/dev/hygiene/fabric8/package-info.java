/** Quiet writes to a cluster. Start with {@link dev.hygiene.fabric8.Hygiene}. */
@NullMarked
package dev.hygiene.fabric8;

import org.jspecify.annotations.NullMarked;
