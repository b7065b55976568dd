package dev.hygiene.core.internal.tree;

/** A pattern in which {@code *} stands for any text. It matches without backtracking. */
public final class Glob {
  private final String[] parts;

  public Glob(String pattern) {
    this.parts = pattern.split("\\*", -1);
  }

  /** Whether the whole key matches. */
  public boolean matches(String key) {
    int last = parts.length - 1;
    if (last == 0 || !key.startsWith(parts[0])) {
      return last == 0 && key.equals(parts[0]);
    }
    int from = parts[0].length();
    for (int i = 1; i < last; i++) {
      int found = key.indexOf(parts[i], from);
      if (found < 0) {
        return false;
      }
      from = found + parts[i].length();
    }
    return key.length() - parts[last].length() >= from && key.endsWith(parts[last]);
  }
}
