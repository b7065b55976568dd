/**
 * Finds how a desired and a live object differ. Every walk is built on {@link
 * dev.hygiene.core.internal.compare.Node}. Not part of the API.
 */
@NullMarked
package dev.hygiene.core.internal.compare;

import org.jspecify.annotations.NullMarked;
