/** Exceptions for refused writes. Each names the object, the field and the fix. */
@NullMarked
package dev.hygiene.fabric8.error;

import org.jspecify.annotations.NullMarked;
