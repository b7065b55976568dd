/** Whether pods should restart, and why. */
@NullMarked
package dev.hygiene.core.restart;

import org.jspecify.annotations.NullMarked;
