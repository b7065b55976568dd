package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.stream.Stream;

/** The path patterns that the author has given for one object, by option. */
public record FieldOptions(
    List<Path> leftToOthers, List<Path> ignoreOrder, List<Path> shareList, List<Path> exclusive) {
  /** No pattern at all. */
  public static final FieldOptions NONE =
      new FieldOptions(List.of(), List.of(), List.of(), List.of());

  /** Those that apply to a status, which has no annotation to record shared items in. */
  FieldOptions ofStatus() {
    return new FieldOptions(leftToOthers, ignoreOrder, List.of(), List.of());
  }

  FieldOptions ofSecret() {
    return new FieldOptions(fold(leftToOthers), ignoreOrder, shareList, fold(exclusive));
  }

  /** Whether a write may be needed though our own fields are untouched. */
  boolean watchOthers() {
    return !shareList.isEmpty() || !exclusive.isEmpty();
  }

  /** Where others may write, also inside an exclusive path. */
  List<Path> open() {
    return Stream.concat(leftToOthers.stream(), shareList.stream()).toList();
  }

  private static List<Path> fold(List<Path> paths) {
    return paths.stream().map(SecretData::fold).toList();
  }

  /** Whether no option applies. */
  public boolean isEmpty() {
    return leftToOthers.isEmpty()
        && ignoreOrder.isEmpty()
        && shareList.isEmpty()
        && exclusive.isEmpty();
  }
}
