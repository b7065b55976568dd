/** Tells the labels and annotations of deployment tools from the user's own. */
@NullMarked
package dev.hygiene.core.metadata;

import org.jspecify.annotations.NullMarked;
