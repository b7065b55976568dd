/** The rules on pod templates, and on what running pods have read. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.restart;

import org.jspecify.annotations.NullMarked;
