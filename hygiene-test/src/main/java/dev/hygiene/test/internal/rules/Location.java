package dev.hygiene.test.internal.rules;

/**
 * A place in a source file, printed in the form that IDEs link.
 *
 * @param line 0 if the class file records none
 */
record Location(String packageName, String file, int line) {
  boolean sharesFileWith(Location other) {
    return packageName.equals(other.packageName) && file.equals(other.file);
  }

  @Override
  public String toString() {
    return "(" + file + (line > 0 ? ":" + line : "") + ")";
  }
}
