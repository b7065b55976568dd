package dev.hygiene.core.internal.tree;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A tree stored as one array of its parts, which is the cheapest way to copy it. For example,
 * {@code {a: [1]}} is stored as {@code MAP, "a", LIST, 1, END, END}. An idle apply only hashes the
 * parts, and never builds the maps.
 */
public final class FlatTree implements Snapshot {
  /** Starts a map's keys and values, starts a list's items, or ends either. */
  public enum Bracket {
    MAP('{'),
    LIST('['),
    END(']');

    private final char symbol;

    Bracket(char symbol) {
      this.symbol = symbol;
    }
  }

  private @Nullable Object[] parts = new Object[64];
  private int size;
  private int next;
  private boolean holdsBlank;
  private boolean holdsEmptyList;
  private @Nullable Fingerprint fingerprint;

  /** A copy of a tree. */
  public static FlatTree of(@Nullable Object tree) {
    FlatTree flat = new FlatTree();
    flat.addTree(tree);
    return flat;
  }

  /** Appends a bracket. */
  public void add(Bracket bracket) {
    holdsEmptyList |= bracket == Bracket.END && parts[size - 1] == Bracket.LIST;
    append(bracket);
  }

  /** Appends a key, or a value that is text. */
  public void add(String text) {
    holdsBlank |= text.isEmpty();
    append(text);
  }

  /** Appends any value. Bytes become base64 text, as in JSON. */
  public void addTree(@Nullable Object tree) {
    if (tree instanceof String text) {
      add(text);
    } else if (Trees.isMap(tree)) {
      add(Bracket.MAP);
      for (var entry : Trees.map(tree).entrySet()) {
        add(entry.getKey());
        addTree(entry.getValue());
      }
      add(Bracket.END);
    } else if (Trees.isList(tree)) {
      add(Bracket.LIST);
      for (Object item : Trees.list(tree)) {
        addTree(item);
      }
      add(Bracket.END);
    } else if (tree instanceof byte[] bytes) {
      add(Base64.getEncoder().encodeToString(bytes));
    } else {
      holdsBlank |= tree == null;
      append(tree);
    }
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
          builder.add(text);
        } else if (parts[i] instanceof Bracket bracket) {
          builder.addSymbol(bracket.symbol);
        } else {
          builder.addTree(parts[i]);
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
    return value();
  }

  private @Nullable Object value() {
    Object part = parts[next++];
    if (part == Bracket.MAP) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>(8);
      while (parts[next] != Bracket.END) {
        map.put((String) parts[next++], value());
      }
      next++;
      return map;
    }
    if (part == Bracket.LIST) {
      List<@Nullable Object> list = new ArrayList<>();
      while (parts[next] != Bracket.END) {
        list.add(value());
      }
      next++;
      return list;
    }
    return part;
  }
}
