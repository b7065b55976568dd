/** Turns the inputs of the restart hash into trees, by rules that never change between releases. */
@NullMarked
package dev.hygiene.fabric8.internal.hash;

import org.jspecify.annotations.NullMarked;
