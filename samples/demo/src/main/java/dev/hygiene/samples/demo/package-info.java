/** Plays naive and hygienic operators side by side, and counts what really happens. */
@NullMarked
package dev.hygiene.samples.demo;

import org.jspecify.annotations.NullMarked;
