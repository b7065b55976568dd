package dev.hygiene.core.internal.fields;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the fields that we own from a live value, as client-go's {@code Extract} functions do.
 * Applying the result changes nothing.
 */
public final class OwnedPart {
  private static final OwnedPart TO_APPLY = new OwnedPart(false);
  private static final OwnedPart TO_RECOGNISE = new OwnedPart(true);

  private final boolean withRepeats;

  private OwnedPart(boolean withRepeats) {
    this.withRepeats = withRepeats;
  }

  /** A copy of what we own of the value, with list items in their stored order; null if nothing. */
  public static @Nullable Object of(@Nullable Object live, Owners owners) {
    return TO_APPLY.value(live, owners);
  }

  /**
   * Like {@link #of}, but includes duplicate items that have the key of one of ours. An apply
   * replaces those too, so a receipt must cover them.
   */
  public static @Nullable Object withRepeats(@Nullable Object live, Owners owners) {
    return TO_RECOGNISE.value(live, owners);
  }

  private @Nullable Object value(@Nullable Object live, Owners owners) {
    if (owners.ours() == null || live == null) {
      return null;
    }
    if (!owners.hasOwnedChildren()) {
      return Trees.copy(live);
    }
    return live instanceof List ? items(Trees.list(live), owners) : fields(Trees.map(live), owners);
  }

  /** Whether the value has every field and item that the set names beneath it. */
  public static boolean isPresent(@Nullable Object value, FieldSet fields) {
    if (value == null || !fields.hasChildren()) {
      return value != null;
    }
    if (Trees.isList(value)) {
      return Pairing.of(List.of(), Trees.list(value), new Owners(fields, List.of())).stream()
          .filter(Item::isOurs)
          .allMatch(item -> isPresent(item.live(), requireNonNull(item.owners().ours())));
    }
    List<Step> missing = new ArrayList<>();
    fields.forEachChild(
        (step, child) -> {
          if (!(step instanceof Step.Field field
              && isPresent(Trees.get(value, field.name()), child))) {
            missing.add(step);
          }
        });
    return missing.isEmpty();
  }

  /** What we own of a list item, with the key fields that identify it. */
  public static @Nullable Object ofItem(Item item) {
    return TO_APPLY.item(item);
  }

  private @Nullable Object item(Item item) {
    Object part = value(item.live(), item.owners());
    FieldSet ours = item.owners().ours();
    // If we own the item itself, we already own the key fields that we sent, and the rest are
    // defaults. If we own only some of its fields, the key must be added.
    if (part instanceof Map
        && ours != null
        && !ours.isMember()
        && item.step() instanceof Step.Key key) {
      key.fields().forEach(Trees.map(part)::putIfAbsent);
    }
    return part;
  }

  private Map<String, Object> fields(Map<String, Object> live, Owners owners) {
    Map<String, Object> part = new LinkedHashMap<>();
    live.forEach(
        (name, value) -> {
          Owners child = owners.field(name);
          if (child.ours() != null) {
            part.put(name, value(value, child));
          }
        });
    // The server drops a zero value such as "", but still records its owner. Sending null keeps the
    // field both unset and ours.
    FieldSet ours = owners.ours();
    if (ours != null && ours.childCount() > part.size()) {
      ours.forEachChild(
          (step, child) -> {
            if (step instanceof Step.Field field && !child.hasChildren()) {
              part.putIfAbsent(field.name(), null);
            }
          });
    }
    return part;
  }

  private List<Object> items(List<Object> live, Owners owners) {
    List<Object> part = new ArrayList<>();
    Pairing.of(List.of(), live, owners).stream()
        .filter(item -> item.isOurs() && item.isLive())
        .sorted(Comparator.comparingInt(Item::liveIndex))
        .forEach(
            item -> {
              if (withRepeats) {
                part.addAll(item.duplicates());
              }
              part.add(item(item));
            });
    return part;
  }
}
