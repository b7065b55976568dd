/** JSON trees of plain maps and lists, and ways to point into them. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.tree;

import org.jspecify.annotations.NullMarked;
