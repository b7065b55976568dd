/** Notices fields that writers keep taking from each other. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.fight;

import org.jspecify.annotations.NullMarked;
