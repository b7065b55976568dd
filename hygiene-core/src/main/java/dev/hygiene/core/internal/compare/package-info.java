/** The walk that finds how two trees differ. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.compare;

import org.jspecify.annotations.NullMarked;
