/** Writes a DTO as JSON or YAML, on its own or as edits to the document that its user wrote. */
@NullMarked
package dev.hygiene.fabric8.internal.document;

import org.jspecify.annotations.NullMarked;
