/**
 * Tools for an operator's tests: a real control plane, scenarios that check that the operator makes
 * no needless writes or rollouts, and ArchUnit rules.
 */
@NullMarked
package dev.hygiene.test;

import org.jspecify.annotations.NullMarked;
