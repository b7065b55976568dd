/**
 * Decisions on JSON trees, with no client and no I/O, and the annotations that main code carries.
 */
@NullMarked
package dev.hygiene.core;

import org.jspecify.annotations.NullMarked;
