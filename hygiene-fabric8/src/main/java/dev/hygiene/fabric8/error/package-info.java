/** Writes that were refused, each with the object, the field and the cure. */
@NullMarked
package dev.hygiene.fabric8.error;

import org.jspecify.annotations.NullMarked;
