/** What differs between a desired and a live object, and what became of it. */
@NullMarked
package dev.hygiene.core.drift;

import org.jspecify.annotations.NullMarked;
