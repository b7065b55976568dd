/** What people are shown: masked values, and fights. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.report;

import org.jspecify.annotations.NullMarked;
