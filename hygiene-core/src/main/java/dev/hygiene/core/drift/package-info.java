/** Differences between a desired and a live object, and the outcome of an apply. */
@NullMarked
package dev.hygiene.core.drift;

import org.jspecify.annotations.NullMarked;
