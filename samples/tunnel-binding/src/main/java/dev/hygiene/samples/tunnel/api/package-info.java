/**
 * The custom resources. In what users write, null means that they did not say; defaults are known
 * to the code only, so the server never writes them into a user's document.
 *
 * <p>Each type keeps the fields that it does not know, so that this operator can run beside a newer
 * CRD. {@code @SchemaSwap} keeps the map that holds them out of the CRD.
 */
@NullMarked
package dev.hygiene.samples.tunnel.api;

import org.jspecify.annotations.NullMarked;
