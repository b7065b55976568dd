/**
 * The best copy of an object: from informers, recent replies or the server. Not part of the API.
 */
@NullMarked
package dev.hygiene.fabric8.internal.live;

import org.jspecify.annotations.NullMarked;
