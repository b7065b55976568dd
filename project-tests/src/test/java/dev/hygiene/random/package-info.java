/** The command line of the random histories and edits, and the helpers that both use. */
@NullMarked
package dev.hygiene.random;

import org.jspecify.annotations.NullMarked;
