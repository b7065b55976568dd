/** Takes one call from its plan to its result. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.send;

import org.jspecify.annotations.NullMarked;
