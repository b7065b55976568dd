package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Keeps what Secrets have held out of text that an operator wrote. */
final class SecretValues {
  /** A shorter value would be found in any text, and give itself away by where it is masked. */
  private static final int MIN_LENGTH = 4;

  private SecretValues() {}

  /**
   * The text without any value, or line of a value, that a Secret has had: as it is, in base64 or
   * as in JSON.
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
