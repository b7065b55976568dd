/** The form in which two spellings of one value are equal. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.schema;

import org.jspecify.annotations.NullMarked;
