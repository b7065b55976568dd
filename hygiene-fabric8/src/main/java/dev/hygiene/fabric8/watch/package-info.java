/** For informers: wake only for meaningful changes, and name other writers' fights. */
@NullMarked
package dev.hygiene.fabric8.watch;

import org.jspecify.annotations.NullMarked;
