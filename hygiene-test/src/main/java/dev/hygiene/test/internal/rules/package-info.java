/** What the ArchUnit rules look for. No part of the API. */
@NullMarked
package dev.hygiene.test.internal.rules;

import org.jspecify.annotations.NullMarked;
