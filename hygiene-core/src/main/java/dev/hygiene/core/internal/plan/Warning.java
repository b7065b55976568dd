package dev.hygiene.core.internal.plan;

/**
 * Something to tell the author once.
 *
 * @param ofObject whether it is about this one object, and not about a habit of the operator
 */
public record Warning(String text, boolean ofObject) {}
