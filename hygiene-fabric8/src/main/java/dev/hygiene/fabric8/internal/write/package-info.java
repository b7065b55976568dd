/** Applies, patches and taking over. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.write;

import org.jspecify.annotations.NullMarked;
