/**
 * Builds the body of an apply where parts of it must come from the live object. Not part of the
 * API.
 */
@NullMarked
package dev.hygiene.core.internal.merge;

import org.jspecify.annotations.NullMarked;
