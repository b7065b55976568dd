/**
 * Model-based tests: random sequences of events on a real server, checked against a model of what
 * each pod has read. docs/internals/histories.md describes them.
 */
@NullMarked
package dev.hygiene.random.histories;

import org.jspecify.annotations.NullMarked;
