/** Which labels and annotations are bookkeeping of tools. */
@NullMarked
package dev.hygiene.core.metadata;

import org.jspecify.annotations.NullMarked;
