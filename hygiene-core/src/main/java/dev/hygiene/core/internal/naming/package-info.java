/** Where Jackson 2 and Jackson 3 name a property differently. */
@NullMarked
package dev.hygiene.core.internal.naming;

import org.jspecify.annotations.NullMarked;
