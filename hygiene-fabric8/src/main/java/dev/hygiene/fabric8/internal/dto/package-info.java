/**
 * Pairs the author's objects with their JSON, and knows the defaults that their classes declare.
 */
@NullMarked
package dev.hygiene.fabric8.internal.dto;

import org.jspecify.annotations.NullMarked;
