package dev.hygiene.core.internal.tree;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A tree stored as one array of its parts, which is the cheapest way to copy it. For example,
 * {@code {a: [1]}} is stored as {@code MAP, "a", LIST, 1, END, END}.
 */
public final class FlatTree implements Snapshot, TreeSink {

  private @Nullable Object[] parts = new Object[64];
  private int size;
  private int next;
  private boolean holdsBlank;
  private boolean holdsEmptyList;
  private @Nullable Fingerprint fingerprint;

  /** A copy of a tree. */
  public static FlatTree of(@Nullable Object tree) {
    FlatTree flat = new FlatTree();
    flat.value(tree);
    return flat;
  }

  @Override
  public void bracket(Bracket bracket) {
    holdsEmptyList |= bracket == Bracket.END && parts[size - 1] == Bracket.LIST;
    append(bracket);
  }

  @Override
  public void text(String text) {
    holdsBlank |= text.isEmpty();
    append(text);
  }

  @Override
  public void scalar(@Nullable Object scalar) {
    holdsBlank |= scalar == null;
    append(scalar);
  }

  private void append(@Nullable Object part) {
    if (size == parts.length) {
      parts = Arrays.copyOf(parts, size * 4);
    }
    parts[size++] = part;
  }

  @Override
  public boolean mayHoldBlank() {
    return holdsBlank;
  }

  @Override
  public boolean mayHoldNestedMetadata() {
    int depth = 0;
    for (int i = 0; i < size; i++) {
      if (parts[i] instanceof Bracket bracket) {
        depth += bracket == Bracket.END ? -1 : 1;
      } else if (depth > 1 && "metadata".equals(parts[i])) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean mayHoldEmptyList() {
    return holdsEmptyList;
  }

  @Override
  public Fingerprint fingerprint() {
    if (fingerprint == null) {
      FingerprintBuilder builder = FingerprintBuilder.begin();
      for (int i = 0; i < size; i++) {
        if (parts[i] instanceof String text) {
          builder.text(text);
        } else if (parts[i] instanceof Bracket bracket) {
          builder.bracket(bracket);
        } else {
          builder.scalar(parts[i]);
        }
      }
      fingerprint = builder.build();
    }
    return fingerprint;
  }

  /** Whether the given tree has the same content as this one, in the same map order. */
  public boolean isOf(Object tree) {
    next = 0;
    return continuesWith(tree);
  }

  private boolean continuesWith(@Nullable Object value) {
    Object part = parts[next++];
    if (part == Bracket.MAP && Trees.isMap(value)) {
      for (var entry : Trees.map(value).entrySet()) {
        if (!entry.getKey().equals(parts[next++]) || !continuesWith(entry.getValue())) {
          return false;
        }
      }
    } else if (part == Bracket.LIST && Trees.isList(value)) {
      for (Object item : Trees.list(value)) {
        if (!continuesWith(item)) {
          return false;
        }
      }
    } else {
      return Objects.equals(part, value);
    }
    return parts[next++] == Bracket.END;
  }

  @Override
  public Map<String, Object> tree() {
    return Trees.map(build());
  }

  /** A new tree. If a map has a key twice, the later value counts. */
  public @Nullable Object build() {
    next = 0;
    return nextValue();
  }

  private @Nullable Object nextValue() {
    Object part = parts[next++];
    if (part == Bracket.MAP) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>(8);
      while (parts[next] != Bracket.END) {
        map.put((String) parts[next++], nextValue());
      }
      next++;
      return map;
    }
    if (part == Bracket.LIST) {
      List<@Nullable Object> list = new ArrayList<>();
      while (parts[next] != Bracket.END) {
        list.add(nextValue());
      }
      next++;
      return list;
    }
    return part;
  }
}
