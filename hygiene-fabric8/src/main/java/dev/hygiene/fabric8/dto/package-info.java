/**
 * Defaults for nullable-field DTOs, a serializer that omits them, and a check against the CRD.
 *
 * <p>To keep the fields that a class does not know, give it a map that is annotated with
 * {@code @JsonAnyGetter} and {@code @JsonAnySetter}. Choose a name that no field of the CRD will
 * ever have, such as {@code unknownFields}, because fabric8 7 cannot read a document with that very
 * key. If you generate the CRD, keep the map out of it with {@code @SchemaSwap(originalType =
 * Spec.class, fieldName = "unknownFields")} on the class.
 *
 * <p>When you move a class to nullable properties, keep {@code @Default} on those whose default is
 * already in the CRD, or remove it from both. The restart hash stays the same as long as the names
 * and the defaults do.
 */
@NullMarked
package dev.hygiene.fabric8.dto;

import org.jspecify.annotations.NullMarked;
