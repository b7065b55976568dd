/**
 * What the server does to values of each type, and the canonical form in which equivalent values
 * are equal. Not part of the API.
 */
@NullMarked
package dev.hygiene.core.internal.schema;

import org.jspecify.annotations.NullMarked;
