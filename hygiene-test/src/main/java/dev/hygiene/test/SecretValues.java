package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Masks the values of Secrets in an operator's output and status messages. */
final class SecretValues {
  /**
   * Shorter values are not masked. They occur in ordinary words, so the masks would reveal them.
   */
  private static final int MIN_LENGTH = 4;

  private SecretValues() {}

  /**
   * Replaces with {@code ***} every value that a Secret has had in these revisions: in base64,
   * escaped as in JSON, and each line of the plain text.
   */
  static String mask(String text, List<Revision> revisions) {
    return revisions.stream()
        .filter(
            revision ->
                revision.address().group().isEmpty()
                    && revision.address().plural().equals("secrets"))
        .flatMap(revision -> Trees.map(Trees.get(revision.after(), "data")).values().stream())
        .map(String::valueOf)
        .distinct()
        .flatMap(
            encoded -> {
              String plain = new String(Base64.getDecoder().decode(encoded), UTF_8);
              String quoted = Json.write(plain);
              return Stream.concat(
                  Stream.of(encoded, quoted.substring(1, quoted.length() - 1)),
                  plain.lines().map(String::strip));
            })
        .filter(value -> value.length() >= MIN_LENGTH)
        .sorted(Comparator.comparingInt(String::length).reversed())
        .reduce(text, (masked, value) -> masked.replace(value, "***"));
  }
}
