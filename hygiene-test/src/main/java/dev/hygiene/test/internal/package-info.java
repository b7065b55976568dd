/** Utilities that the packages of this module share. Not part of the API. */
@NullMarked
package dev.hygiene.test.internal;

import org.jspecify.annotations.NullMarked;
