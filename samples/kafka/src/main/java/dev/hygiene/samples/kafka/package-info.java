/** A Kafka-like operator on the Java Operator SDK. */
@NullMarked
package dev.hygiene.samples.kafka;

import org.jspecify.annotations.NullMarked;
