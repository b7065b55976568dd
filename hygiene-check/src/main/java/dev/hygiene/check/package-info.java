/** The command line of {@link dev.hygiene.test.check.OperatorCheck}. */
@NullMarked
package dev.hygiene.check;

import org.jspecify.annotations.NullMarked;
