/** Carries out a call about one object: plans it, sends it and reports it. Not part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.send;

import org.jspecify.annotations.NullMarked;
