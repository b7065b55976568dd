/**
 * Prepares what is reported to people: masks secret values, and detects fights. Not part of the
 * API.
 */
@NullMarked
package dev.hygiene.core.internal.report;

import org.jspecify.annotations.NullMarked;
