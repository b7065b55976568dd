/** The Kafka resource. In what users write, null means that the user did not say. */
@NullMarked
package dev.hygiene.samples.kafka.api;

import org.jspecify.annotations.NullMarked;
