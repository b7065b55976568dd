package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.tree.FieldSet;
import dev.hygiene.core.internal.tree.Step;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One item of a list: as desired, as stored and as owned. Any of the three may be missing. */
final class Item {
  final Step step;
  int desiredIndex = -1;
  int liveIndex = -1;
  boolean repeatedInLive;
  private @Nullable FieldSet ours;
  private List<FieldSet> others = List.of();

  Item(Step step) {
    this.step = step;
  }

  void ownedByUs(FieldSet fields) {
    ours = fields;
  }

  void ownedByOther(FieldSet fields) {
    others = Stream.concat(others.stream(), Stream.of(fields)).toList();
  }

  Owners owners() {
    return new Owners(ours, others);
  }

  boolean isOurs() {
    return ours != null;
  }

  boolean isDesired() {
    return desiredIndex >= 0;
  }

  boolean isLive() {
    return liveIndex >= 0;
  }

  @Nullable Object live(List<Object> list) {
    return isLive() ? list.get(liveIndex) : null;
  }

  @Nullable Object desired(List<Object> list) {
    return isDesired() ? list.get(desiredIndex) : null;
  }
}
