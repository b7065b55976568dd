package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One list item as {@link Pairing} found it in desired, in live and in managedFields. Any two of
 * the three may lack it.
 */
public final class Item {
  private final Step step;
  private boolean isDesired;
  private @Nullable Object desired;
  private int liveIndex = -1;
  private @Nullable Object live;
  private List<Object> duplicates = List.of();
  private @Nullable FieldSet ours;
  private List<FieldSet> others = List.of();

  Item(Step step) {
    this.step = step;
  }

  void foundInDesired(@Nullable Object value) {
    isDesired = true;
    desired = value;
  }

  void foundInLive(int index, @Nullable Object value) {
    if (isLive()) {
      duplicates = duplicates.isEmpty() ? new ArrayList<>() : duplicates;
      duplicates.add(live);
    }
    liveIndex = index;
    live = value;
  }

  void ownedByUs(FieldSet fields) {
    ours = fields;
  }

  void ownedByOther(FieldSet fields) {
    others = others.isEmpty() ? new ArrayList<>(2) : others;
    others.add(fields);
  }

  /** The earlier live items that have the same key. An update can store those; an apply cannot. */
  List<Object> duplicates() {
    return duplicates;
  }

  /** What identifies the item: its key, its value in a set, or else its position. */
  public Step step() {
    return step;
  }

  /** Its position in the live list; -1 if it is not there. */
  public int liveIndex() {
    return liveIndex;
  }

  /** Whether several live items have its key. */
  public boolean isRepeatedInLive() {
    return !duplicates.isEmpty();
  }

  /** Who owns it or its fields. */
  public Owners owners() {
    return new Owners(ours, others);
  }

  /** Whether we own it or one of its fields. */
  public boolean isOurs() {
    return ours != null;
  }

  /** Whether the desired list has it. */
  public boolean isDesired() {
    return isDesired;
  }

  /** Whether the live list has it. */
  public boolean isLive() {
    return liveIndex >= 0;
  }

  /** Its value in the live list. Of several items with its key, this is the last. */
  public @Nullable Object live() {
    return live;
  }

  /** Its value in the desired list. */
  public @Nullable Object desired() {
    return desired;
  }
}
