/** What a Kafka resource's children should be. Nothing here talks to the cluster. */
@NullMarked
package dev.hygiene.samples.kafka.render;

import org.jspecify.annotations.NullMarked;
