/** Random histories on a real server, checked against a model of what each pod has read. */
@NullMarked
package dev.hygiene.random.histories;

import org.jspecify.annotations.NullMarked;
