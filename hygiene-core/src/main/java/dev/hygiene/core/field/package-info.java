/** Paths into an object, and who owns them. */
@NullMarked
package dev.hygiene.core.field;

import org.jspecify.annotations.NullMarked;
