/** JSON trees of plain maps and lists, with paths and fingerprints. Not part of the API. */
@NullMarked
package dev.hygiene.core.internal.tree;

import org.jspecify.annotations.NullMarked;
