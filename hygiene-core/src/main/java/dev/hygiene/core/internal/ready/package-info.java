/** Whether an object is ready, judged from its status. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.ready;

import org.jspecify.annotations.NullMarked;
