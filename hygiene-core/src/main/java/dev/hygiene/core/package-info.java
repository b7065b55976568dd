/**
 * The part of the library that needs no Kubernetes client: decisions on JSON trees, and annotations
 * for an operator's own classes.
 */
@NullMarked
package dev.hygiene.core;

import org.jspecify.annotations.NullMarked;
