/**
 * For test scope: a real control plane, a kit that proves an operator quiet, and ArchUnit rules.
 */
@NullMarked
package dev.hygiene.test;

import org.jspecify.annotations.NullMarked;
