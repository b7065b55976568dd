/** What stands in for the sender and the pass over children in a unit test without a server. */
@NullMarked
package dev.hygiene.fabric8.internal.recording;

import org.jspecify.annotations.NullMarked;
