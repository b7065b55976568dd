package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.stream.Stream;

/** The path patterns that the author has given for one object, by option. */
public record FieldOptions(
    List<Path> leftToOthers, List<Path> ignoreOrder, List<Path> shareList, List<Path> exclusive) {
  public static final FieldOptions NONE =
      new FieldOptions(List.of(), List.of(), List.of(), List.of());

  /**
   * The options for a status. It has no annotation in which to record shared items, and no
   * exclusive paths.
   */
  FieldOptions ofStatus() {
    return new FieldOptions(leftToOthers, ignoreOrder, List.of(), List.of());
  }

  FieldOptions ofSecret() {
    return new FieldOptions(fold(leftToOthers), ignoreOrder, shareList, fold(exclusive));
  }

  /** Whether another writer can make a write necessary without touching our own fields. */
  boolean dependsOnOthersFields() {
    return !shareList.isEmpty() || !exclusive.isEmpty();
  }

  /** The paths that others may write, even inside an exclusive path. */
  List<Path> openToOthers() {
    return Stream.concat(leftToOthers.stream(), shareList.stream()).toList();
  }

  private static List<Path> fold(List<Path> paths) {
    return paths.stream().map(SecretData::fold).toList();
  }

  public boolean isEmpty() {
    return leftToOthers.isEmpty()
        && ignoreOrder.isEmpty()
        && shareList.isEmpty()
        && exclusive.isEmpty();
  }
}
