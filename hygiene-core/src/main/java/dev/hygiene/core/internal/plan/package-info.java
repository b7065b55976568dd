/** Decides what to send, in pure functions that make no request. Not part of the API. */
@NullMarked
package dev.hygiene.core.internal.plan;

import org.jspecify.annotations.NullMarked;
