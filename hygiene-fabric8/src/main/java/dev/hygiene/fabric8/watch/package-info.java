/**
 * Helpers for informers: filter out updates that need no reconcile, and detect fights between other
 * writers.
 */
@NullMarked
package dev.hygiene.fabric8.watch;

import org.jspecify.annotations.NullMarked;
