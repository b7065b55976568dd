/** Notifies the log and the operator's listeners. Not part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.listen;

import org.jspecify.annotations.NullMarked;
