/**
 * Reads and edits managedFields: who owns which fields, and how they are taken over. Not part of
 * the API.
 */
@NullMarked
package dev.hygiene.core.internal.fields;

import org.jspecify.annotations.NullMarked;
