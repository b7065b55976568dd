package dev.hygiene.fabric8.internal.beans;

import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads unquoted YAML scalars as Kubernetes does. Its tools follow YAML 1.1, where {@code on} is
 * true and {@code 0644} is octal; fabric8 reads both as strings. Declared defaults are read with
 * these rules too, so changing one can move a restart hash.
 */
public final class YamlScalars {
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
  private static final Pattern RADIX =
      Pattern.compile("([-+]?)0(?:[xX]([0-9a-fA-F]{1,16})|[oO]?([0-7]{1,22})|[bB]([01]{1,64}))");
  private static final int[] RADIXES = {16, 8, 2};
  private static final Pattern DECIMAL =
      Pattern.compile(
          "[-+]?(\\.[0-9]{1,400}|[0-9]{1,400}(\\.[0-9]{0,400})?)([eE][-+]?[0-9]{1,3})?");

  private YamlScalars() {}

  /** The value of a scalar that has no quotes. */
  public static @Nullable Object read(String plain) {
    if (NULL.contains(plain)) {
      return null;
    }
    if (TRUE.contains(plain) || FALSE.contains(plain)) {
      return TRUE.contains(plain);
    }
    String digits = plain.startsWith("_") ? plain : plain.replace("_", "");
    Matcher radix = RADIX.matcher(digits);
    boolean hasRadixPrefix = radix.matches();
    for (int i = 0; hasRadixPrefix && i < RADIXES.length; i++) {
      if (radix.group(i + 2) != null) {
        return integer(new BigInteger(radix.group(1) + radix.group(i + 2), RADIXES[i]));
      }
    }
    if (!DECIMAL.matcher(digits).matches()) {
      return plain;
    }
    if (digits.chars().noneMatch(c -> c == '.' || c == 'e' || c == 'E')) {
      return integer(new BigInteger(digits));
    }
    double fraction = Double.parseDouble(digits);
    return Double.isFinite(fraction) ? (Object) fraction : plain;
  }

  // The smallest type that fits, as Jackson gives it for a free-form value.
  private static Object integer(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return value.intValue();
    }
    return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }
}
