package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One item of a list: as desired, as stored and as owned. Any of the three may be missing. */
public final class Item {
  private final Step step;
  int desiredIndex = -1;
  int liveIndex = -1;

  /** The positions of earlier live items that have its key. */
  List<Integer> shadowed = List.of();

  private @Nullable FieldSet ours;
  private List<FieldSet> others = List.of();

  Item(Step step) {
    this.step = step;
  }

  void storedAt(int index) {
    if (isLive()) {
      shadowed = shadowed.isEmpty() ? new ArrayList<>() : shadowed;
      shadowed.add(liveIndex);
    }
    liveIndex = index;
  }

  void ownedByUs(FieldSet fields) {
    ours = fields;
  }

  void ownedByOther(FieldSet fields) {
    others = Stream.concat(others.stream(), Stream.of(fields)).toList();
  }

  /** The item's key, value or position. */
  public Step step() {
    return step;
  }

  /** Its position in the live list; -1 if it is not there. */
  public int liveIndex() {
    return liveIndex;
  }

  /** Whether several live items have its key. */
  public boolean isRepeatedInLive() {
    return !shadowed.isEmpty();
  }

  /** Who owns it or its parts. */
  public Owners owners() {
    return new Owners(ours, others);
  }

  /** Whether we own it or a part of it. */
  public boolean isOurs() {
    return ours != null;
  }

  /** Whether the desired list has it. */
  public boolean isDesired() {
    return desiredIndex >= 0;
  }

  /** Whether the live list has it. */
  public boolean isLive() {
    return liveIndex >= 0;
  }

  /** Its value in the live list. */
  public @Nullable Object live(List<Object> list) {
    return isLive() ? list.get(liveIndex) : null;
  }

  /** Its value in the desired list. */
  public @Nullable Object desired(List<Object> list) {
    return isDesired() ? list.get(desiredIndex) : null;
  }
}
