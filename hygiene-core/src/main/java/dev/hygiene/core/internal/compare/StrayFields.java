package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Stray} fields of one struct. There is one method for each kind of row in
 * relations.tsv.
 *
 * <p>An apply removes only the fields that we alone own. For example, the server fills in a
 * Deployment's {@code strategy.rollingUpdate}, so nobody owns it. When desired changes the type to
 * {@code Recreate}, the field stays and the server refuses the result. The row {@code onlyIf
 * rollingUpdate type="RollingUpdate"} predicts that, so that the field can be removed in the same
 * apply.
 */
final class StrayFields {
  private final Node struct;
  private final Map<String, Object> desired;
  private final Map<String, Object> live;
  private final Owners owners;
  private final Canonical canonical;
  private final List<Stray> found;
  private @Nullable Map<String, Object> after;

  private StrayFields(Node struct, List<Stray> found) {
    this.struct = struct;
    this.desired = struct.desiredFields();
    this.live = struct.liveFields();
    this.owners = struct.owners();
    this.canonical = struct.canonical();
    this.found = found;
  }

  /** Adds the struct's strays to those found so far. */
  static void find(Node struct, List<Stray> found) {
    List<Relation> relations = struct.shape().relations();
    if (!relations.isEmpty()) {
      relations.forEach(new StrayFields(struct, found)::check);
    }
  }

  /**
   * The struct's own fields after the apply, if these strays are removed. Nested values are not
   * merged.
   */
  static Map<String, Object> afterApply(Node struct, List<Stray> strays) {
    Map<String, Object> after = new HashMap<>(struct.desiredFields());
    struct
        .liveFields()
        .forEach(
            (name, value) -> {
              if (!after.containsKey(name) && !isOnlyOurs(struct.owners(), name)) {
                after.put(name, value);
              }
            });
    for (Stray stray : strays) {
      if ((stray.kind() == Stray.Kind.CONFLICTING || stray.kind() == Stray.Kind.FOREIGN)
          && stray.path().parent().equals(struct.path())) {
        after.remove(stray.path().name());
      }
    }
    return after;
  }

  private void check(Relation relation) {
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

  /** For example, a probe's stored {@code exec} must go when desired sets {@code httpGet}. */
  private void oneOf(List<String> members) {
    for (String name : members) {
      if (stays(name) && members.stream().anyMatch(member -> desired.get(member) != null)) {
        add(name, Stray.Kind.CONFLICTING);
      }
    }
  }

  /** Of the field and the siblings that forbid it, removes whichever desired does not set. */
  private void onlyIf(Relation relation) {
    if (stays(relation.field()) && holds(relation, live) && !holds(relation, after())) {
      add(relation.field(), Stray.Kind.CONFLICTING);
    } else if (desired.get(relation.field()) != null
        && !holds(relation, after())
        && holds(relation, desired)) {
      relation.when().stream()
          .map(when -> when.path().get(0))
          .filter(this::stays)
          .forEach(cause -> add(cause, Stray.Kind.CONFLICTING));
    }
  }

  /**
   * For example, desired drops a probe in which someone else has set a timeout. What is left would
   * be a probe with no action, so all of it must go.
   */
  private void needs() {
    if (desired.isEmpty()
        && owners.ours() != null
        && !owners.others().isEmpty()
        && !isValidWithoutOurFields()) {
      found.add(new Stray(struct.path(), Stray.Kind.CONFLICTING));
    }
  }

  private boolean isValidWithoutOurFields() {
    return struct.shape().relations().stream()
        .filter(relation -> relation.kind() == Relation.Kind.NEEDS)
        .allMatch(relation -> relation.fields().stream().anyMatch(this::staysValid));
  }

  private boolean staysValid(String name) {
    return stays(name) && new StrayFields(struct.field(name), found).isValidWithoutOurFields();
  }

  /**
   * The server derives some defaults from other fields, their causes, and does so only once. For
   * example, {@code imagePullPolicy} stays {@code Always} when the image changes from {@code
   * latest} to a fixed tag.
   */
  private void follows(Relation relation) {
    String name = relation.field();
    if (!stays(name) || owners.field(name).ours() != null) {
      return;
    }
    boolean stillDefault = isDefault(name, after());
    if (stillDefault && isUnowned(name)) {
      return;
    }
    List<DefaultRule> defaults = struct.shape().field(name).defaults();
    // If defaults.tsv has no row for the field, the only sign of a default is that nobody owns it.
    List<String> causes =
        relation.causes().stream()
            .filter(
                cause ->
                    changes(cause)
                        || (defaults.isEmpty() && desired.containsKey(cause) && isUnowned(cause)))
            .toList();
    // A manager that sets a cause with an update, not an apply, also owns the derived default.
    boolean derived =
        (defaults.isEmpty() ? isUnowned(name) : isDefault(name, live))
            && owners.others().stream()
                .filter(other -> other.field(name) != null)
                .allMatch(other -> causes.stream().anyMatch(cause -> other.field(cause) != null));
    if (derived && !causes.isEmpty()) {
      add(name, stillDefault ? Stray.Kind.INHERITED : Stray.Kind.OUTDATED);
    } else if (isUnowned(name)
        && relation.causes().stream().noneMatch(cause -> stays(cause) && !isUnowned(cause))
        && canonical.defaultOf(struct.path().field(name), after(), struct.shape()) != null
        && defaults.stream().anyMatch(rule -> Objects.equals(rule.value(), live.get(name)))) {
      add(name, Stray.Kind.STALE);
    }
  }

  /**
   * The server fills in either of {@code serviceAccountName} and {@code serviceAccount} from the
   * other, and prefers the first. So the one that stays would undo a change to the other.
   */
  private void alias(String first, String second) {
    if (stays(first) && changes(second)) {
      add(first, Stray.Kind.CONFLICTING);
    } else if (stays(second) && live.containsKey(first) && isBlank(after().get(first))) {
      add(second, Stray.Kind.CONFLICTING);
    }
  }

  /** For example, a headless Service keeps {@code clusterIP: None} when desired drops it. */
  private void fixed(Relation relation) {
    List<String> names = relation.fields();
    if (names.stream()
        .allMatch(name -> isBlank(desired.get(name)) && owners.othersAt(name).isEmpty())) {
      Map<String, Object> kept = new HashMap<>(after());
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
    return !desired.containsKey(name) && live.get(name) != null && !isOnlyOurs(owners, name);
  }

  private Map<String, Object> after() {
    if (after == null) {
      after = afterApply(struct, found);
    }
    return after;
  }

  private boolean changes(String name) {
    return !struct.field(name).withDesired(after().get(name)).isEquivalent();
  }

  private boolean isDefault(String name, Map<String, Object> siblings) {
    Path field = struct.path().field(name);
    return canonical.field(field, live.get(name), siblings, struct.shape()) == null;
  }

  private boolean holds(Relation relation, Map<String, Object> fields) {
    return canonical.holds(relation.when(), struct.path(), fields, struct.shape());
  }

  private static boolean isOnlyOurs(Owners owners, String name) {
    FieldSet ours = owners.ours();
    return ours != null && ours.field(name) != null && owners.othersAt(name).isEmpty();
  }

  private boolean isUnowned(String name) {
    return owners.field(name).isNobody();
  }

  private static boolean isBlank(@Nullable Object value) {
    return value == null || "".equals(value) || Trees.isEmpty(value);
  }

  private void add(String name, Stray.Kind kind) {
    found.add(new Stray(struct.path().field(name), kind));
    // Later relations must see the struct without this field.
    after = null;
  }
}
