package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.TreeSink;
import dev.hygiene.core.internal.tree.TreeSink.Bracket;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object into a {@link TreeSink}. The class of each value alone decides how it is read.
 *
 * <p>fabric8's {@link GeneratedModels generated models} are read from their fields, which is
 * several times as fast as serializing them. Maps, lists, quantities and {@code IntOrString} are
 * read directly too. Any other value goes through the client's serialization. For example, a {@code
 * GenericKubernetesResource} whose spec is the operator's own record is read by its fields down to
 * that record, and the record by Jackson.
 */
public final class ModelReader {
  private final KubernetesSerialization serialization;
  private final TreeSink tree;

  /** How many more characters the object's JSON may have. Each value takes at least one. */
  private long remaining = Limits.MAX_CHARACTERS;

  private ModelReader(KubernetesSerialization serialization, TreeSink tree) {
    this.tree = tree;
    this.serialization = serialization;
  }

  /**
   * The tree of a value.
   *
   * @throws IllegalArgumentException if it exceeds the {@link Limits}
   */
  public static FlatTree read(Object value, KubernetesSerialization serialization) {
    FlatTree tree = new FlatTree();
    new ModelReader(serialization, tree).value(value, 0);
    return tree;
  }

  /** As {@link #read}, for only the {@link Content} of a generated model. */
  static void readContent(HasMetadata model, KubernetesSerialization serialization, TreeSink sink) {
    new ModelReader(serialization, sink)
        .model(model, GeneratedModels.layoutOf(model.getClass()).content(), 0);
  }

  private void value(@Nullable Object value, int depth) {
    if (value instanceof String text) {
      text(text);
      return;
    }
    if (--remaining < 0) {
      throw Limits.tooLarge();
    }
    if (depth >= Trees.MAX_DEPTH) {
      throw Limits.unwritable(null);
    }
    if (value == null
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Double) {
      tree.scalar(value);
    } else if (value instanceof HashMap) {
      map(value, depth + 1);
    } else if (value instanceof ArrayList<?> items) {
      list(items, depth + 1);
    } else {
      other(value, depth + 1);
    }
  }

  // Checks for interfaces come last, because a failing instanceof on an interface is slow before
  // JDK 23.
  private void other(Object value, int depth) {
    GeneratedModels.Layout layout = GeneratedModels.layoutOf(value.getClass());
    if (layout.exists()) {
      model(value, layout.all(), depth);
    } else if (value instanceof IntOrString either) {
      value(either.getValue(), depth);
    } else if (value instanceof Quantity quantity) {
      text(quantity.toString());
    } else if (value instanceof List<?> items) {
      list(items, depth);
    } else if (value instanceof Map) {
      map(value, depth);
    } else {
      tree.value(
          Limits.serialize(value, remaining, () -> throughJson(Map.of("value", value)))
              .get("value"));
    }
  }

  private void model(Object model, GeneratedModels.Property[] properties, int depth) {
    tree.bracket(Bracket.MAP);
    for (GeneratedModels.Property property : properties) {
      Object value = property.get(model);
      if (value == null) {
        continue;
      }
      if (property.name() == null) {
        entries(value, depth);
        continue;
      }
      tree.text(property.name());
      if (depth == 0 && value instanceof ObjectMeta) {
        model(value, GeneratedModels.METADATA_CONTENT, 1);
      } else {
        value(value, depth);
      }
    }
    tree.bracket(Bracket.END);
  }

  private void list(List<?> items, int depth) {
    tree.bracket(Bracket.LIST);
    for (Object item : items) {
      value(item, depth);
    }
    tree.bracket(Bracket.END);
  }

  private void map(Object map, int depth) {
    tree.bracket(Bracket.MAP);
    entries(map, depth);
    tree.bracket(Bracket.END);
  }

  // This uses a loop, because the extra frames of forEach would overflow the stack before the depth
  // limit is reached.
  private void entries(Object map, int depth) {
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
      text(entry.getKey() instanceof String name ? name : serializedKey(entry.getKey()));
      value(entry.getValue(), depth);
    }
  }

  private String serializedKey(@Nullable Object key) {
    Object entry =
        Limits.serialize("", remaining, () -> throughJson(Collections.singletonMap(key, 0)));
    return Trees.map(entry).keySet().iterator().next();
  }

  private void text(String text) {
    remaining -= text.length() + 1;
    if (remaining < 0) {
      throw Limits.tooLarge();
    }
    tree.text(text);
  }

  /**
   * Goes through JSON text, because convertValue leaves a property with {@code @JsonRawValue}
   * unparsed.
   */
  private Map<String, Object> throughJson(Map<?, ?> wrapper) {
    return Trees.map(serialization.unmarshal(serialization.asJson(wrapper), Map.class));
  }
}
