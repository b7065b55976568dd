/** Deliberately bad operators, with faults that real ones have had. Copy nothing from here. */
@NullMarked
package dev.hygiene.samples.demo.naive;

import org.jspecify.annotations.NullMarked;
