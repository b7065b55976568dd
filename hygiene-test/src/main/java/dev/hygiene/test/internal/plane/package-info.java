/** Installs and runs the programs of a control plane. Not part of the API. */
@NullMarked
package dev.hygiene.test.internal.plane;

import org.jspecify.annotations.NullMarked;
