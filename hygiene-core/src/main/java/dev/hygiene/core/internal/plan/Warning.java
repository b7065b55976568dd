package dev.hygiene.core.internal.plan;

/**
 * A warning that the author is given once.
 *
 * @param ofObject true if it is about this one object, false if it is about the operator's code
 */
public record Warning(String text, boolean ofObject) {}
