package dev.hygiene.core.internal.schema;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The property names that fabric8 7 (Jackson 2) and fabric8 8 (Jackson 3) derive from a getter that
 * no annotation names. A record's component accessors are not getters in this sense: both versions
 * use the component's name.
 *
 * @param jackson2 the name on fabric8 7, or null if it sees no property
 * @param jackson3 the name on fabric8 8, or null if it sees no property
 */
public record JsonNames(@Nullable String jackson2, @Nullable String jackson3) {
  /** The names for a method such as {@code getURL} or {@code isOn}; both null for any other. */
  public static JsonNames of(String accessor) {
    int prefix = accessor.startsWith("get") ? 3 : accessor.startsWith("is") ? 2 : accessor.length();
    String stem = accessor.substring(prefix);
    return stem.isEmpty()
        ? new JsonNames(null, null)
        : new JsonNames(lowerLeadingCapitals(stem), beanName(stem));
  }

  /** Whether moving between the two versions renames or drops the property. */
  public boolean differ() {
    return !Objects.equals(jackson2, jackson3);
  }

  /** Both names, for a message: {@code "url" on fabric8 7 and "URL" on fabric8 8}. */
  public String describe() {
    return quoted(jackson2) + " on fabric8 7 and " + quoted(jackson3) + " on fabric8 8";
  }

  private static String quoted(@Nullable String name) {
    return name == null ? "missing" : '"' + name + '"';
  }

  private static String lowerLeadingCapitals(String stem) {
    char[] name = stem.toCharArray();
    for (int i = 0; i < name.length && Character.toLowerCase(name[i]) != name[i]; i++) {
      name[i] = Character.toLowerCase(name[i]);
    }
    return new String(name);
  }

  private static @Nullable String beanName(String stem) {
    char first = stem.charAt(0);
    if (!Character.isLetter(first) || Character.isLowerCase(first)) {
      return null;
    }
    boolean acronym = stem.length() > 1 && Character.isUpperCase(stem.charAt(1));
    return acronym ? stem : Character.toLowerCase(first) + stem.substring(1);
  }
}
