package dev.hygiene.core.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads YAML scalars as kubectl does. It follows YAML 1.1, where {@code on} is true and {@code
 * 0644} is octal, but it has Go's numbers, and no dates or base 60. Declared defaults are read with
 * {@link #read} too, so changing that can move a restart hash.
 */
public final class YamlScalars {
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
  private static final Pattern RADIX =
      Pattern.compile("([-+]?)0(?:[xX]([0-9a-fA-F]{1,400})|[oO]?([0-7]{1,400})|[bB]([01]{1,400}))");

  /** kubectl also takes {@code 0b-1} for {@code -0b1}. */
  private static final Pattern SIGN_AFTER_PREFIX = Pattern.compile("^0b([-+])");

  private static final int[] RADIXES = {16, 8, 2};
  private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]{1,400}");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]++)?");
  private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<![0-9])_|_(?![0-9])");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");

  /** The fractions that keep their spelling as keys, which kubectl writes as 32-bit floats. */
  private static final Pattern SHORT_FRACTION =
      Pattern.compile("-?(?=.{3,7}$)(?!0\\.0000)(0|[1-9][0-9]*)\\.[0-9]*[1-9]");

  private YamlScalars() {}

  /** The value of a scalar that has no quotes and no tag. */
  public static @Nullable Object read(String plain) {
    if (NULL.contains(plain)) {
      return null;
    }
    if (TRUE.contains(plain) || FALSE.contains(plain)) {
      return TRUE.contains(plain);
    }
    boolean keepsUnderscores =
        plain.startsWith("_") || (plain.startsWith(".") && STRAY_UNDERSCORE.matcher(plain).find());
    Number number = number(keepsUnderscores ? plain : plain.replace("_", ""));
    return number == null ? plain : number;
  }

  /**
   * The value of a scalar in a manifest.
   *
   * @param tag as it is written, such as {@code !!str}; empty if there is none
   * @throws IllegalArgumentException with the problem and the cure, if kubectl refuses the scalar
   */
  static @Nullable Object value(String text, boolean plain, String tag) {
    if (tag.isEmpty()) {
      return plain ? finite(text) : text;
    }
    return switch (tag.replaceFirst("^!<tag:yaml\\.org,2002:(.*)>$", "!!$1")) {
      case "!!int", "!!float" -> require(finite(text) instanceof Number, text);
      case "!!bool" -> require(read(text) instanceof Boolean, text);
      case "!!null" -> require(read(text) == null, text);
      case "!!binary" -> decoded(text);
      default -> text;
    };
  }

  /**
   * The JSON key for a scalar with this value: {@code on} gives "true", and {@code 0x10} "16".
   *
   * @throws IllegalArgumentException with the problem and the cure, if it has none
   */
  static String key(String text, @Nullable Object value) {
    if (value instanceof Double && SHORT_FRACTION.matcher(text).matches()) {
      return text;
    }
    if (value == null || value instanceof Double || value instanceof BigInteger) {
      throw new IllegalArgumentException("kubectl would change or refuse this key, so quote it.");
    }
    return value.toString();
  }

  /** A whole number such as 3.0 as an integer, which is how kubectl sends it. */
  static Number wholeIfPossible(double number) {
    return number == Math.rint(number) && Math.abs(number) < 0x1p63
        ? integer(BigDecimal.valueOf(number).toBigInteger())
        : (Number) number;
  }

  private static @Nullable Number number(String digits) {
    Matcher radix = RADIX.matcher(SIGN_AFTER_PREFIX.matcher(digits).replaceFirst("$10b"));
    boolean hasRadixPrefix = radix.matches();
    for (int i = 0; hasRadixPrefix && i < RADIXES.length; i++) {
      if (radix.group(i + 2) != null) {
        BigInteger value = new BigInteger(radix.group(1) + radix.group(i + 2), RADIXES[i]);
        // Go reads 64 bits, of which a sign takes one.
        if (value.bitLength() + radix.group(1).length() <= Long.SIZE) {
          return integer(value);
        }
      }
    }
    // What is too large for a double is text, as is the short Git hash 7e12345.
    if (!DECIMAL.matcher(digits).matches() || Double.isInfinite(Double.parseDouble(digits))) {
      return null;
    }
    return INTEGER.matcher(digits).matches()
        ? integer(new BigInteger(digits))
        : (Number) Double.valueOf(digits);
  }

  // The smallest type that fits, as Jackson gives it for a free-form value.
  private static Number integer(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return value.intValue();
    }
    return value.bitLength() < Long.SIZE ? (Number) value.longValue() : value;
  }

  private static @Nullable Object finite(String plain) {
    if (NOT_FINITE.matcher(plain).matches()) {
      throw new IllegalArgumentException("JSON has no such number. If it is text, quote it.");
    }
    return read(plain);
  }

  private static @Nullable Object require(boolean fitsTag, String text) {
    if (!fitsTag) {
      throw new IllegalArgumentException("the value does not fit its tag. Remove the tag.");
    }
    return read(text);
  }

  private static String decoded(String base64) {
    try {
      byte[] bytes = Base64.getDecoder().decode(base64.replace("\n", ""));
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new IllegalArgumentException(
          "kubectl decodes a !!binary value as text, and this is none. Remove the tag.");
    }
  }
}
