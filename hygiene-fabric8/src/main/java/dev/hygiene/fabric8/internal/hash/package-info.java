/** Turns a DTO into the tree that the restart hash digests, by rules that are frozen. */
@NullMarked
package dev.hygiene.fabric8.internal.hash;

import org.jspecify.annotations.NullMarked;
