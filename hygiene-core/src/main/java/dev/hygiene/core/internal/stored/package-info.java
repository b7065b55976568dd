/**
 * The formats of the labels and annotations that the library stores on clusters. Every later
 * release must read them and compute the same values. Each format's class names the release that
 * first stored it, and the fixtures of {@code StoredObjectsTest} that pin it, such as {@code
 * 0.1.0/adopted}. No part of the API.
 */
@NullMarked
package dev.hygiene.core.internal.stored;

import org.jspecify.annotations.NullMarked;
