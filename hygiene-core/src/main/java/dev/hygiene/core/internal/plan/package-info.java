/** Decides what to send, without sending or calling anything. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.plan;

import org.jspecify.annotations.NullMarked;
