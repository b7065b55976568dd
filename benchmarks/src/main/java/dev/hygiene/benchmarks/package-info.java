/** The benchmarks that docs/performance.md describes. Each starts a control plane of its own. */
@NullMarked
package dev.hygiene.benchmarks;

import org.jspecify.annotations.NullMarked;
