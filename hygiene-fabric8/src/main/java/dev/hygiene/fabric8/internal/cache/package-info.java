/** The author's informers, as one source of cached copies. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.cache;

import org.jspecify.annotations.NullMarked;
