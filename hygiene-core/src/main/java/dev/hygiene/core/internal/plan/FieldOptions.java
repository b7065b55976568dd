package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.merge.StoredValues;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The author's options for the fields of one object. The lists hold path patterns.
 *
 * @param generated whether a value is written only where none is stored
 * @param keptKeys keys of a ConfigMap or Secret that stay although desired has dropped them
 */
public record FieldOptions(
    List<Path> leftToOthers,
    List<Path> ignoreOrder,
    List<Path> shareList,
    List<Path> exclusive,
    boolean generated,
    Set<String> keptKeys) {
  public static final FieldOptions NONE = of(List.of(), List.of(), List.of(), List.of());

  public static FieldOptions of(
      List<Path> leftToOthers, List<Path> ignoreOrder, List<Path> shareList, List<Path> exclusive) {
    return new FieldOptions(leftToOthers, ignoreOrder, shareList, exclusive, false, Set.of());
  }

  public FieldOptions asGenerated() {
    return new FieldOptions(leftToOthers, ignoreOrder, shareList, exclusive, true, keptKeys);
  }

  public FieldOptions keeping(Set<String> keys) {
    return new FieldOptions(
        leftToOthers, ignoreOrder, shareList, exclusive, generated, new TreeSet<>(keys));
  }

  /**
   * These options, with generated values and kept keys turned into the paths that they leave as
   * stored.
   */
  FieldOptions resolved(Map<String, Object> desired, Map<String, Object> live) {
    if (!generated && keptKeys.isEmpty()) {
      return this;
    }
    List<Path> stored = new ArrayList<>(leftToOthers);
    stored.addAll(generated ? StoredValues.ofGenerated(desired, live) : List.of());
    stored.addAll(StoredValues.ofDropped(keptKeys, desired));
    return of(stored, ignoreOrder, shareList, exclusive);
  }

  /**
   * The options for a status. It has no annotation in which to record shared items, and no
   * exclusive paths.
   */
  FieldOptions ofStatus() {
    return of(leftToOthers, ignoreOrder, List.of(), List.of());
  }

  FieldOptions ofSecret() {
    return new FieldOptions(
        fold(leftToOthers), ignoreOrder, shareList, fold(exclusive), generated, keptKeys);
  }

  /** Whether another writer can make a write necessary without touching our own fields. */
  boolean dependsOnOthersFields() {
    return generated || !shareList.isEmpty() || !exclusive.isEmpty();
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
        && exclusive.isEmpty()
        && !generated
        && keptKeys.isEmpty();
  }
}
