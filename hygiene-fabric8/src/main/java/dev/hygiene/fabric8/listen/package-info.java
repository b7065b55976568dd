/** Shows what the library does: in logs, Kubernetes Events and metrics. */
@NullMarked
package dev.hygiene.fabric8.listen;

import org.jspecify.annotations.NullMarked;
