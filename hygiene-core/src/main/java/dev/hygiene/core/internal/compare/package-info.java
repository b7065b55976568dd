/**
 * Compares desired and live trees, guided by managedFields, and remembers the answer. No part of
 * the API.
 */
@NullMarked
package dev.hygiene.core.internal.compare;

import org.jspecify.annotations.NullMarked;
