package dev.hygiene.check.diagnose;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the histories. Each field of an object is in at most one finding. */
final class Findings {
  /** An edit and its rollback are two rolls, and no loop. */
  private static final int REPEATS_IN_A_LOOP = 3;

  /** So many rolls are a loop even if each is for another field. */
  private static final int ROLLS_IN_A_LOOP = 5;

  private static final int MAX_CAUSES = 5;

  private final Map<Fingerprint, ObjectHistory> byName = new HashMap<>();

  /** For each namespace, the objects that have no owner. */
  private final Map<String, List<ObjectHistory>> roots;

  Findings(Collection<ObjectHistory> histories) {
    histories.forEach(history -> byName.put(history.ref.key(), history));
    roots =
        histories.stream()
            .filter(history -> history.owner == null)
            .collect(groupingBy(history -> history.ref.namespace()));
  }

  List<Finding> all() {
    return byName.values().stream().flatMap(history -> of(history).stream()).toList();
  }

  private List<Finding> of(ObjectHistory object) {
    List<Finding> findings = new ArrayList<>();
    if (object.recreations >= REPEATS_IN_A_LOOP) {
      findings.add(
          Finding.of(
              FindingType.RECREATED,
              object.ref,
              object.owner,
              object.recreations,
              List.copyOf(object.creators),
              object.differences));
    }
    Map<FindingType, List<FieldHistory>> byType = new EnumMap<>(FindingType.class);
    for (FieldHistory field : object.fields.values()) {
      FindingType type = judge(object, field);
      if (type != null) {
        byType.computeIfAbsent(type, unused -> new ArrayList<>()).add(field);
      }
    }
    byType.forEach((type, fields) -> findings.add(finding(type, object, fields)));
    return findings;
  }

  private @Nullable FindingType judge(ObjectHistory object, FieldHistory field) {
    if (field.hasRivals() || (field.flips() && !isPassedOn(object, field))) {
      return object.tool != null && field.isAddedDefault()
          ? FindingType.DEFAULTS
          : FindingType.FIGHT;
    }
    if (rollsPods(object, field)) {
      Predicate<FieldHistory> repeats =
          each ->
              rollsPods(object, each) && Math.min(each.changes, object.rolls) >= REPEATS_IN_A_LOOP;
      boolean varies =
          object.rolls >= ROLLS_IN_A_LOOP && object.fields.values().stream().noneMatch(repeats);
      return repeats.test(field) || varies ? FindingType.ROLLING : null;
    }
    return field.neverSettles() ? FindingType.CHURN : null;
  }

  private static boolean rollsPods(ObjectHistory object, FieldHistory field) {
    return object.rolls > 0 && Metadata.TEMPLATE.covers(field.path);
  }

  /** Whether an operator only passes on what flips elsewhere, which is no fight of its own. */
  private boolean isPassedOn(ObjectHistory object, FieldHistory field) {
    if (field.writers.keySet().stream().anyMatch(Writers::isDeploymentTool)) {
      return false;
    }
    if (rollsPods(object, field)) {
      return field.isStamp || !causes(object, List.of(field)).isEmpty();
    }
    Predicate<FieldHistory> inSpec = other -> !other.isStatus() && !other.isMetadata();
    return !changing(ownerOf(object), inSpec.or(hasKeyOf(List.of(field)))).isEmpty();
  }

  private Finding finding(FindingType type, ObjectHistory object, List<FieldHistory> fields) {
    List<Finding.Field> shown =
        fields.stream()
            .map(FieldHistory::shown)
            .sorted(Comparator.comparing(Finding.Field::changes).reversed())
            .toList();
    List<String> writers =
        shown.stream().flatMap(field -> field.writers().keySet().stream()).distinct().toList();
    int count = type == FindingType.ROLLING ? object.rolls : shown.get(0).changes();
    String summary = type.summary(count);
    if (type == FindingType.FIGHT && writers.size() == 1 && Writers.isKnown(writers.get(0))) {
      summary += " Two writers share the same manager name, or one alternates between values.";
    }
    if (object.tool != null && !writers.contains(object.tool)) {
      summary += " The object is applied by " + object.tool + ".";
    }
    if (type != FindingType.ROLLING
        && fields.stream().anyMatch(field -> rollsPods(object, field))) {
      summary += " It keeps rolling for that: %d rolls.".formatted(object.rolls);
    }
    // No GitOps tool compares a status, or an operator's child that it has never applied.
    boolean isFight = type == FindingType.FIGHT || type == FindingType.DEFAULTS;
    boolean compared = isFight || object.tool != null || object.owner == null;
    return new Finding(
        type,
        object.ref,
        object.owner,
        summary,
        count,
        writers,
        shown,
        type == FindingType.ROLLING ? causes(object, fields) : List.of(),
        IgnoreRules.cure(type, object.ref, compared ? fields : List.of()));
  }

  /**
   * What these fields of a pod template may follow: a label or annotation of the same key, and the
   * ConfigMaps and Secrets that the pods read. Failing those, it is whatever changes in the owner.
   */
  private List<String> causes(ObjectHistory workload, List<FieldHistory> fields) {
    Predicate<FieldHistory> sameKey = hasKeyOf(fields);
    List<String> causes = changing(ownerOf(workload), sameKey);
    if (causes.isEmpty()) {
      // An operator need not make the object whose labels it copies the owner.
      List<ObjectHistory> others = roots.getOrDefault(workload.ref.namespace(), List.of());
      causes.addAll(changing(others.stream(), sameKey));
    }
    for (ObjectRef input : workload.inputs) {
      causes.addAll(changing(find(input), field -> true));
      find(input)
          .filter(history -> history.recreations > 1)
          .forEach(history -> causes.add(input + ", which is deleted and made again"));
    }
    return causes.isEmpty() ? changing(ownerOf(workload), field -> !field.isStatus()) : causes;
  }

  /** Matches an object's own label or annotation that has the key of one among these fields. */
  private static Predicate<FieldHistory> hasKeyOf(List<FieldHistory> fields) {
    Set<String> keys =
        fields.stream()
            .filter(field -> Stamps.mayHoldStamps(field.path.parent()))
            .map(field -> field.path.name())
            .collect(toSet());
    return field -> field.isMetadata() && keys.contains(field.path.name());
  }

  /** Describes the fields that pass the test and have changed more than once. */
  private static List<String> changing(
      Stream<ObjectHistory> objects, Predicate<FieldHistory> test) {
    return objects
        .flatMap(
            object ->
                object.fields.values().stream()
                    .filter(test.and(field -> field.changes > 1))
                    .map(field -> describe(object, field)))
        .limit(MAX_CAUSES)
        .collect(toCollection(ArrayList::new));
  }

  private static String describe(ObjectHistory object, FieldHistory field) {
    String stamp = field.isStamp ? ", a deployment tool's stamp" : "";
    return object.ref + " " + field.shown().path() + stamp + ", " + field.shown().howOften();
  }

  /** An owner reference does not say whether the owner is in a namespace. */
  private Stream<ObjectHistory> ownerOf(ObjectHistory child) {
    return Stream.ofNullable(child.owner)
        .flatMap(owner -> Stream.concat(find(owner), find(owner.in(""))))
        .limit(1);
  }

  private Stream<ObjectHistory> find(ObjectRef ref) {
    return Stream.ofNullable(byName.get(ref.key()));
  }
}
