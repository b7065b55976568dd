/** The adapter for the Java Operator SDK. Start at {@link dev.hygiene.josdk.JosdkHygiene}. */
@NullMarked
package dev.hygiene.josdk;

import org.jspecify.annotations.NullMarked;
