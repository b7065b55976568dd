/** What Jackson sees of an author's class, and the defaults that the class declares. */
@NullMarked
package dev.hygiene.fabric8.internal.beans;

import org.jspecify.annotations.NullMarked;
