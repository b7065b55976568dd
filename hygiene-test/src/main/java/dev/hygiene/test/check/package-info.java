/** Checks an operator process, written in any language, by what it writes to a real API server. */
@NullMarked
package dev.hygiene.test.check;

import org.jspecify.annotations.NullMarked;
