/** Restart annotations, and keeping a pod template as it is stored. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.rollout;

import org.jspecify.annotations.NullMarked;
