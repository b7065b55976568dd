/** Systems outside the cluster in which an operator keeps records. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.external;

import org.jspecify.annotations.NullMarked;
