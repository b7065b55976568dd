package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.format.Encoding;
import dev.hygiene.core.internal.tree.ApiKind;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The annotation on an owner that names the kinds of its children, so that a kind which the
 * operator no longer lists can still be found. docs/children.md specifies it.
 */
public final class KindsRecord {
  /** How the annotation's key starts. */
  public static final String KEY = "hygiene.dev/children-";

  private static final String FORMAT = "v1:";
  private static final Pattern KIND =
      Pattern.compile("((?:[a-z0-9][a-z0-9.-]*/)?[a-z0-9]+)/([A-Za-z0-9-]+)");

  private KindsRecord() {}

  /** The annotation's key for a manager. */
  public static String keyOf(String manager) {
    return Encoding.annotationOf(KEY, manager).name();
  }

  /** The kinds in an annotation, less whatever cannot be read. */
  public static Set<ApiKind> parse(@Nullable Object stored) {
    Set<ApiKind> kinds = new LinkedHashSet<>();
    if (stored instanceof String text && text.startsWith(FORMAT)) {
      for (String item : text.substring(FORMAT.length()).split(",", -1)) {
        Matcher kind = KIND.matcher(item);
        if (kind.matches()) {
          kinds.add(new ApiKind(kind.group(1), kind.group(2)));
        }
      }
    }
    return kinds;
  }

  /** The annotation for these kinds; null for none. */
  public static @Nullable String format(Set<ApiKind> kinds) {
    return kinds.isEmpty()
        ? null
        : FORMAT + String.join(",", kinds.stream().map(ApiKind::toString).sorted().toList());
  }
}
