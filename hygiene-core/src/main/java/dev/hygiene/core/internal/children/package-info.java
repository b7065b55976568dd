/** The rules on an owner's children that need no server. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.children;

import org.jspecify.annotations.NullMarked;
