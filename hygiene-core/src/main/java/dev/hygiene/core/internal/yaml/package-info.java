/**
 * Reads the text of manifests as kubectl does, for the library and the test kit alike. Core has no
 * YAML parser, so each of them brings its own as a {@code Syntax}. Not part of the API.
 */
@NullMarked
package dev.hygiene.core.internal.yaml;

import org.jspecify.annotations.NullMarked;
