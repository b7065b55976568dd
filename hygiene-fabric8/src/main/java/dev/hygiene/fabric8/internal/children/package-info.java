/** One pass over all of an owner's children. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.children;

import org.jspecify.annotations.NullMarked;
