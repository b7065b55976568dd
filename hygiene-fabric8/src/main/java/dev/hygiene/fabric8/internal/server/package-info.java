/** Every request to the API server, real or as a dry run, and its errors. Not part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.server;

import org.jspecify.annotations.NullMarked;
