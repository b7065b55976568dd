/** What a body takes from the live object instead of from desired. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.merge;

import org.jspecify.annotations.NullMarked;
