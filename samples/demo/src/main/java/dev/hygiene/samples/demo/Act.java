package dev.hygiene.samples.demo;

import java.util.List;

/**
 * One part of the demo, after it was played.
 *
 * @param text what to print
 * @param failures where a hygienic operator or the library did not do as promised
 */
record Act(String text, List<String> failures) {}
