package dev.hygiene.fabric8.internal.hash;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads a default that fabric8 cannot, such as {@code [a, on]}, by the rules of YAML 1.1. */
final class DefaultYaml {
  private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
  private static final Pattern TRUE = Pattern.compile("[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON");
  private static final Pattern FALSE = Pattern.compile("[nN]|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF");
  private static final Pattern RADIX =
      Pattern.compile("([-+]?)0(?:[xX]([0-9a-fA-F]{1,16})|[oO]?([0-7]{1,22})|[bB]([01]{1,64}))");
  private static final int[] RADIXES = {16, 8, 2};
  private static final Pattern DECIMAL =
      Pattern.compile(
          "[-+]?(\\.[0-9]{1,400}|[0-9]{1,400}(\\.[0-9]{0,400})?)([eE][-+]?[0-9]{1,3})?");
  private static final int MAX_VALUES = 2_000_000;

  private final String text;
  private int values;

  private DefaultYaml(String text) {
    this.text = text;
  }

  /** The tree of the text. Any runtime exception means that it is not one valid document. */
  static @Nullable Object read(String text) {
    List<Node> documents = new ArrayList<>();
    new Compose(LoadSettings.builder().build()).composeAllFromString(text).forEach(documents::add);
    documents.removeIf(each -> each instanceof ScalarNode scalar && scalar.getValue().isEmpty());
    if (documents.size() > 1) {
      throw new IllegalArgumentException("more than one document");
    }
    return documents.isEmpty() ? Map.of() : new DefaultYaml(text).tree(documents.get(0), 1);
  }

  private @Nullable Object tree(Node node, int depth) {
    if (++values > MAX_VALUES) {
      throw new IllegalArgumentException("its aliases expand too far");
    }
    if (node instanceof ScalarNode scalar) {
      // The parser tags every scalar, so only the text shows whether the author did.
      int start = text.offsetByCodePoints(0, scalar.getStartMark().orElseThrow().getIndex());
      boolean typed = scalar.isPlain() && !text.startsWith("!!str", start);
      return typed ? scalar(scalar.getValue()) : scalar.getValue();
    }
    if (depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep("The default");
    }
    if (node instanceof SequenceNode sequence) {
      List<@Nullable Object> items = new ArrayList<>();
      sequence.getValue().forEach(item -> items.add(tree(item, depth + 1)));
      return items;
    }
    Map<String, Object> map = new LinkedHashMap<>();
    Set<String> keys = new HashSet<>();
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key) || !keys.add(key.getValue())) {
        throw new IllegalArgumentException("a key is repeated or is not text");
      }
      Object value = tree(entry.getValueNode(), depth + 1);
      if (key.isPlain() && key.getValue().equals("<<")) {
        for (Object merged : value instanceof List<?> list ? list : Collections.singleton(value)) {
          Trees.map(merged).forEach(map::putIfAbsent);
        }
      } else {
        map.put(key.getValue(), value);
      }
    }
    return map;
  }

  private static @Nullable Object scalar(String plain) {
    if (NULL.matcher(plain).matches()) {
      return null;
    }
    if (TRUE.matcher(plain).matches() || FALSE.matcher(plain).matches()) {
      return TRUE.matcher(plain).matches();
    }
    String digits = plain.startsWith("_") ? plain : plain.replace("_", "");
    Matcher radix = RADIX.matcher(digits);
    for (int i = 0; i < RADIXES.length && radix.matches(); i++) {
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
