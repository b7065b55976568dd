/** What an operator would do: its record, and dry runs for its other writes. No part of the API. */
@NullMarked
package dev.hygiene.fabric8.internal.preview;

import org.jspecify.annotations.NullMarked;
