/** managedFields: who owns what, and taking fields over. No part of the API. */
@NullMarked
package dev.hygiene.core.internal.fields;

import org.jspecify.annotations.NullMarked;
