/** The analysis behind the ArchUnit rules of {@code HygieneRules}. Not part of the API. */
@NullMarked
package dev.hygiene.test.internal.rules;

import org.jspecify.annotations.NullMarked;
