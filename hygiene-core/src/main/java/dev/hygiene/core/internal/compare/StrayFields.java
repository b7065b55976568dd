package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Stray} fields of one struct, by the relations of its type. */
record StrayFields(
    Path path,
    Map<String, Object> desired,
    Map<String, Object> live,
    Shape shape,
    Owners owners,
    Canonical canonical,
    List<Stray> found) {

  void find() {
    for (Relation relation : shape.relations()) {
      switch (relation.kind()) {
        case ONE_OF -> oneOf(relation.fields());
        case ONLY_IF -> onlyIf(relation);
        case NEEDS -> needs();
        case FOLLOWS -> follows(relation);
        case ALIAS -> alias(relation.field(), relation.fields().get(1));
        case FIXED -> fixed(relation);
        default -> {}
      }
    }
  }

  private void oneOf(List<String> members) {
    for (String name : members) {
      if (stays(name) && members.stream().anyMatch(member -> desired.get(member) != null)) {
        add(name, Stray.Kind.DISPLACING);
      }
    }
  }

  private void onlyIf(Relation relation) {
    if (stays(relation.field()) && holds(relation, live) && !holds(relation, after())) {
      add(relation.field(), Stray.Kind.DISPLACING);
    } else if (desired.get(relation.field()) != null
        && !holds(relation, after())
        && holds(relation, desired)) {
      relation.when().stream()
          .map(when -> when.path().get(0))
          .filter(this::stays)
          .forEach(cause -> add(cause, Stray.Kind.DISPLACING));
    }
  }

  /** What others have added to a struct that desired drops goes too, if it cannot stand alone. */
  private void needs() {
    if (desired.isEmpty()
        && owners.ours() != null
        && !owners.others().isEmpty()
        && !standsWithoutUs()) {
      found.add(new Stray(path, Stray.Kind.DISPLACING));
    }
  }

  private boolean standsWithoutUs() {
    return shape.relations().stream()
        .filter(relation -> relation.kind() == Relation.Kind.NEEDS)
        .allMatch(
            relation ->
                relation.fields().stream()
                    .anyMatch(name -> stays(name) && inside(name).standsWithoutUs()));
  }

  private StrayFields inside(String name) {
    return new StrayFields(
        path.field(name),
        Map.of(),
        Trees.map(live.get(name)),
        shape.field(name).shape(),
        owners.field(name),
        canonical,
        found);
  }

  private void follows(Relation relation) {
    String name = relation.field();
    if (!stays(name) || owners.field(name).ours() != null) {
      return;
    }
    Map<String, Object> after = after();
    boolean fits = isDefault(name, after);
    if (fits && isUnowned(name)) {
      return;
    }
    List<DefaultRule> defaults = shape.field(name).defaults();
    // Without a row of defaults, all that is known is that the server filled in what nobody owns.
    List<String> causes =
        relation.causes().stream()
            .filter(
                cause ->
                    changes(cause, after)
                        || (defaults.isEmpty() && desired.containsKey(cause) && isUnowned(cause)))
            .toList();
    // Whoever updates a cause is recorded as the owner of what the server derives from it.
    boolean derived =
        (defaults.isEmpty() ? isUnowned(name) : isDefault(name, live))
            && owners.others().stream()
                .filter(other -> other.field(name) != null)
                .allMatch(other -> causes.stream().anyMatch(cause -> other.field(cause) != null));
    if (derived && !causes.isEmpty()) {
      add(name, fits ? Stray.Kind.INHERITED : Stray.Kind.OUTDATED);
    } else if (isUnowned(name)
        && relation.causes().stream().noneMatch(cause -> stays(cause) && !isUnowned(cause))
        && canonical.defaultOf(path.field(name), after, shape) != null
        && defaults.stream().anyMatch(rule -> Objects.equals(rule.value(), live.get(name)))) {
      add(name, Stray.Kind.STALE);
    }
  }

  /** The server restores either name from the other, and prefers the first. */
  private void alias(String first, String second) {
    if (stays(first) && changes(second, after())) {
      add(first, Stray.Kind.DISPLACING);
    } else if (stays(second) && live.containsKey(first) && isBlank(after().get(first))) {
      add(second, Stray.Kind.DISPLACING);
    }
  }

  private void fixed(Relation relation) {
    List<String> names = relation.fields();
    if (names.stream()
        .allMatch(name -> isBlank(desired.get(name)) && owners.field(name).others().isEmpty())) {
      Map<String, Object> kept = after();
      names.forEach(name -> kept.put(name, live.get(name)));
      if (holds(relation, kept)) {
        add(
            relation.field(),
            names.stream().allMatch(this::isUnowned) ? Stray.Kind.STUCK : Stray.Kind.FIXED);
      }
    }
  }

  /** Whether the field is stored, desired lacks it, and a plain apply would not remove it. */
  private boolean stays(String name) {
    return !desired.containsKey(name) && live.get(name) != null && !isOnlyOurs(name);
  }

  /** The struct after the apply, as far as is known yet, without going into its parts. */
  Map<String, Object> after() {
    Map<String, Object> after = new HashMap<>(live);
    after.keySet().removeIf(name -> !desired.containsKey(name) && isOnlyOurs(name));
    after.putAll(desired);
    found.stream()
        .filter(
            stray -> stray.kind() == Stray.Kind.DISPLACING || stray.kind() == Stray.Kind.INTRUDING)
        .filter(stray -> stray.path().parent().equals(path))
        .forEach(stray -> after.remove(stray.path().name()));
    return after;
  }

  private boolean changes(String name, Map<String, Object> after) {
    Shape field = shape.field(name).shape();
    return !Objects.equals(
        canonical.of(path.field(name), live.get(name), field),
        canonical.of(path.field(name), after.get(name), field));
  }

  private boolean isDefault(String name, Map<String, Object> siblings) {
    return canonical.field(path.field(name), live.get(name), siblings, shape) == null;
  }

  private boolean holds(Relation relation, Map<String, Object> struct) {
    return canonical.holds(relation.when(), path, struct, shape);
  }

  private boolean isOnlyOurs(String name) {
    Owners field = owners.field(name);
    return field.ours() != null && field.others().isEmpty();
  }

  private boolean isUnowned(String name) {
    return owners.field(name).isNobody();
  }

  private static boolean isBlank(@Nullable Object value) {
    return value == null || "".equals(value) || Trees.isEmpty(value);
  }

  private void add(String name, Stray.Kind kind) {
    found.add(new Stray(path.field(name), kind));
  }

  @Override
  public String toString() {
    return "StrayFields";
  }
}
