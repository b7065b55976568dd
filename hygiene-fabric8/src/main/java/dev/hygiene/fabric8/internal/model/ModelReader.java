package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.TreeSink;
import dev.hygiene.core.internal.tree.TreeSink.Mark;
import dev.hygiene.fabric8.internal.beans.PlainProperty;
import io.fabric8.kubernetes.api.model.Duration;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tree of an object straight from its fields and getters, which is several times as fast
 * as serialising it. That is sound only for what has a {@link Layouts layout}, so it declines
 * whatever holds anything else and leaves that to the serialization.
 */
public final class ModelReader {
  /** Below the limits on size and depth, which the serialization enforces. */
  private static final int MAX_DEPTH = 64;

  private static final int MAX_CHARACTERS = 4 << 20;
  private static final int CHARACTERS_PER_VALUE = 16;

  private final Layouts layouts;
  private final TreeSink tree;

  /** How many more characters may be read; negative once the object is declined. */
  private long room = MAX_CHARACTERS;

  /** The items of a list are mostly of one class. */
  private @Nullable Class<?> lastClass;

  private PlainProperty[] lastProperties = {};

  private ModelReader(Layouts layouts, TreeSink tree) {
    this.tree = tree;
    this.layouts = layouts;
  }

  /** Reads the tree that the serialization would give into the sink; false if declined. */
  public static boolean read(Object model, Layouts layouts, TreeSink sink) {
    ModelReader reader = new ModelReader(layouts, sink);
    reader.value(model, 0);
    return reader.room >= 0;
  }

  /** The same for the content of a Kubernetes object. */
  static boolean readContent(HasMetadata object, Layouts layouts, TreeSink sink) {
    ModelReader reader = new ModelReader(layouts, sink);
    reader.content(object, 0);
    return reader.room >= 0;
  }

  private void value(@Nullable Object value, int depth) {
    room -= CHARACTERS_PER_VALUE;
    if (value instanceof String text) {
      text(text);
    } else if (value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Double) {
      tree.addScalar(value);
    } else if (value == null || room < 0 || depth > MAX_DEPTH) {
      decline();
    } else if (value instanceof HashMap) {
      map(value, depth + 1);
    } else if (value instanceof ArrayList<?> items) {
      list(items, depth + 1);
    } else {
      other(value, depth + 1);
    }
  }

  private void other(Object value, int depth) {
    if (value.getClass() != lastClass) {
      lastClass = value.getClass();
      lastProperties = layouts.of(lastClass).all();
    }
    if (lastProperties.length > 0) {
      model(value, lastProperties, depth);
    } else if (value instanceof List || value instanceof Set) {
      list((Collection<?>) value, depth);
    } else if (value instanceof Map) {
      map(value, depth);
    } else if (value instanceof IntOrString either) {
      value(either.getValue(), depth);
    } else if (value instanceof Quantity || value instanceof Duration || value instanceof Enum) {
      value(layouts.written(value), depth);
    } else {
      decline();
    }
  }

  private void content(Object model, int depth) {
    PlainProperty[] properties = layouts.of(model.getClass()).content();
    if (properties.length == 0) {
      decline();
    } else {
      model(model, properties, depth);
    }
  }

  private void model(Object model, PlainProperty[] properties, int depth) {
    tree.add(Mark.MAP);
    for (PlainProperty property : properties) {
      Object value = get(property, model);
      if (value == null) {
        continue;
      }
      if (property.name() == null) {
        entries(value, depth);
      } else {
        tree.add(property.name());
        if (depth == 0 && property.name().equals("metadata")) {
          content(value, 1);
        } else {
          value(value, depth);
        }
      }
    }
    tree.add(Mark.END);
  }

  private void list(Collection<?> items, int depth) {
    tree.add(Mark.LIST);
    for (Iterator<?> each = items.iterator(); room >= 0 && each.hasNext(); ) {
      value(each.next(), depth);
    }
    tree.add(Mark.END);
  }

  private void map(Object map, int depth) {
    tree.add(Mark.MAP);
    entries(map, depth);
    tree.add(Mark.END);
  }

  private void entries(Object map, int depth) {
    ((Map<?, ?>) map)
        .forEach(
            (key, value) -> {
              if (key instanceof String name) {
                text(name);
                value(value, depth);
              } else {
                decline();
              }
            });
  }

  private void text(String text) {
    room -= text.length();
    if (room >= 0) {
      tree.add(text);
    }
  }

  private void decline() {
    room = -1;
  }

  private @Nullable Object get(PlainProperty property, Object model) {
    try {
      Object value = property.get(model);
      // Whether such a constant counts as empty depends on how its text is declared.
      if (property.omitsEmpty() && value instanceof Enum && "".equals(layouts.written(value))) {
        decline();
      }
      return value;
    } catch (ReflectiveOperationException threw) {
      decline();
      return null;
    }
  }
}
