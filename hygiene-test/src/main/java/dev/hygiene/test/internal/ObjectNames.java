package dev.hygiene.test.internal;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names objects as people do, such as {@code Deployment/web}. */
public final class ObjectNames {
  private ObjectNames() {}

  /** The object's kind and name. */
  public static String of(@Nullable Map<String, Object> object) {
    return Trees.get(object, "kind") + "/" + Trees.get(object, "metadata", "name");
  }

  /**
   * Tests names against a pattern in which {@code *} stands for any text, such as {@code
   * Job/migrate-*}. The kind may be in any case, as for kubectl.
   *
   * @throws IllegalArgumentException if the pattern is not a kind and a name
   */
  public static Predicate<String> matching(String pattern) {
    if (!pattern.matches("[^/\\s]+/[^/\\s]+")) {
      throw new IllegalArgumentException(
          Text.value(pattern)
              + " names no object. Give a kind and a name, such as Deployment/web.");
    }
    String regex = Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*"));
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
  }
}
