package dev.hygiene.core.internal.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Kubernetes quantities as the server does. */
public final class Quantities {
  private static final int MAX_LENGTH = 100;
  private static final Pattern QUANTITY =
      Pattern.compile(
          "([-+]?(?:\\d+(?:\\.\\d*)?|\\.\\d+))(?:([KMGTPE])i|[eE]([-+]?\\d{1,3})|([numkMGTPE]))?");
  private static final BigDecimal BINARY_CAP = BigDecimal.valueOf(Long.MAX_VALUE);

  private Quantities() {}

  /**
   * The value of a quantity, rounded away from zero to this many decimals, or null if the text is
   * not a quantity.
   */
  public static @Nullable BigDecimal parse(String text, int decimals) {
    Matcher parts = QUANTITY.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      return null;
    }
    BigDecimal value = new BigDecimal(parts.group(1));
    if (parts.group(2) != null) {
      BigDecimal unit = BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(parts.group(2)) + 1);
      value = value.multiply(unit).min(BINARY_CAP).max(BINARY_CAP.negate());
    } else if (parts.group(3) != null) {
      value = value.scaleByPowerOfTen(Integer.parseInt(parts.group(3)));
    } else if (parts.group(4) != null) {
      value = value.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(parts.group(4)) - 3));
    }
    return value.scale() > decimals ? value.setScale(decimals, RoundingMode.UP) : value;
  }
}
