/** What the parts of the test module share. No part of the API. */
@NullMarked
package dev.hygiene.test.internal;

import org.jspecify.annotations.NullMarked;
