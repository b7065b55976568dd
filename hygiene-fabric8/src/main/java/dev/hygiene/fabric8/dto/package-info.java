/** Defaults for nullable-field DTOs, a serializer that omits them, and a check against the CRD. */
@NullMarked
package dev.hygiene.fabric8.dto;

import org.jspecify.annotations.NullMarked;
