package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.YamlScalars;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;

/**
 * Writes YAML in which every string is read back as a string, by YAML 1.1 and 1.2 alike. fabric8's
 * own writer leaves a key such as {@code on} unquoted, which Kubernetes reads as true.
 */
public final class YamlWriter extends StandardRepresenter {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z/][!-~]*|[0-9]+[A-Za-z]+");
  private static final Pattern FITS_BLOCK_SCALAR =
      Pattern.compile("(?=.*\n)[!-~][ -~\n]*(?<!\n\n)");

  /**
   * Numbers are written without an exponent up to this scale, which covers every double. Written
   * out, {@code 1E+999999999} would take a gigabyte.
   */
  private static final int MAX_PLAIN_SCALE = 400;

  private final ScalarStyle multilineStyle;

  private YamlWriter(DumpSettings settings, ScalarStyle multilineStyle) {
    super(settings);
    this.multilineStyle = multilineStyle;
  }

  /** A tree in block style, ending with a line break. */
  public static String write(@Nullable Object tree) {
    return dump(tree, FlowStyle.BLOCK, ScalarStyle.LITERAL);
  }

  /** As {@link #write}, but text of several lines is quoted, so that a comment may follow it. */
  static String withoutBlockScalars(@Nullable Object tree) {
    return dump(tree, FlowStyle.BLOCK, ScalarStyle.DOUBLE_QUOTED);
  }

  /** A tree on one line, in a form that is also valid inside {@code [...]} or {@code {...}}. */
  static String inline(@Nullable Object tree) {
    String list =
        dump(Collections.singletonList(tree), FlowStyle.FLOW, ScalarStyle.DOUBLE_QUOTED).strip();
    return list.substring(1, list.length() - 1);
  }

  private static String dump(@Nullable Object tree, FlowStyle style, ScalarStyle multilineStyle) {
    DumpSettings settings =
        DumpSettings.builder()
            .setDefaultFlowStyle(style)
            .setSplitLines(false)
            .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
            .build();
    // The writer would emit an anchor for a collection that occurs twice. A copy has none.
    return new Dump(settings, new YamlWriter(settings, multilineStyle))
        .dumpToString(Trees.copy(tree))
        // These stand only in double quotes, where kubectl would take them for line breaks.
        .replace("\u0085", "\\u0085")
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029");
  }

  @Override
  protected Node representScalar(Tag tag, String value, ScalarStyle style) {
    if (!tag.equals(Tag.STR)) {
      boolean whole = value.chars().allMatch(c -> c == '-' || Character.isDigit(c));
      if (tag.equals(Tag.FLOAT) && (whole || value.contains("E"))) {
        BigDecimal exact = new BigDecimal(value);
        if (Math.abs((long) exact.scale()) > MAX_PLAIN_SCALE) {
          return new ScalarNode(tag, value, style);
        }
        String number = exact.toPlainString();
        return new ScalarNode(number.contains(".") ? tag : Tag.INT, number, style);
      }
      return new ScalarNode(tag, value, style);
    }
    if (value.contains("\n") && FITS_BLOCK_SCALAR.matcher(value).matches()) {
      return new ScalarNode(tag, value, multilineStyle);
    }
    boolean plain = PLAIN.matcher(value).matches() && value.equals(YamlScalars.read(value));
    return new ScalarNode(tag, value, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
