/** The restart format. Its values are stored on clusters, so it is frozen. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.stored;

import org.jspecify.annotations.NullMarked;
