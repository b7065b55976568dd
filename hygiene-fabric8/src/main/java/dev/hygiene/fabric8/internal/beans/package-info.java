/**
 * The one model of an author's class: its JSON properties as Jackson sees them, and their defaults.
 * The serializer, the CRD check and the restart hash all use it. A change here can therefore
 * restart users' pods, which {@code GoldenTreesTest} guards against.
 */
@NullMarked
package dev.hygiene.fabric8.internal.beans;

import org.jspecify.annotations.NullMarked;
