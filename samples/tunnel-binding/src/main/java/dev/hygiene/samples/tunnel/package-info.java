/** An operator that routes hostnames through tunnels, and is silent while nothing changes. */
@NullMarked
package dev.hygiene.samples.tunnel;

import org.jspecify.annotations.NullMarked;
