package dev.hygiene.test;

import com.tngtech.archunit.lang.ArchRule;
import dev.hygiene.core.HygieneExempt;
import dev.hygiene.core.HygieneExempt.Rule;
import dev.hygiene.test.internal.rules.HygieneRule;
import java.util.List;

/**
 * ArchUnit rules against the code that makes operators write needlessly. Call {@code
 * all().check(classes)} in a test or, with {@code archunit-junit5}, put a rule into an {@code
 * ArchTest} field. The imported classes must be on the class path. A check fails if no class was
 * imported, so a mistyped package does not pass.
 *
 * <p>A failed check lists the harmful findings apart from the harmless ones, and {@link
 * #harmfulOnly} fails on the former alone. Class files record no line for a field, so a finding
 * about one points at the nearest code that sets or reads it.
 *
 * <h2>Which classes are checked</h2>
 *
 * <p>A custom resource is an imported class that implements {@code HasMetadata} and is not one of
 * fabric8's. The rules on types follow its properties through generics, arrays, superclasses,
 * {@code @JsonSubTypes}, sealed types and imported subclasses. They stop at fabric8's models, JDK
 * classes, enums, and types with {@code @JsonValue} or a serializer of their own. They skip
 * {@code @JsonIgnore} properties, and private fields without a getter.
 *
 * <p>They cannot see Jackson mix-ins, naming strategies, a reconfigured mapper, or what a field of
 * type {@code Object} holds.
 *
 * <h2>Accepting violations</h2>
 *
 * <p>{@link HygieneExempt} exempts a field, a record component, a method, a constructor or a class.
 * On a field, it does not cover the fields of that field's type.
 *
 * <p>{@code FreezingArchRule.freeze(HygieneRules.all())} records today's violations, and fails only
 * on new ones. Set {@code freeze.store.default.allowStoreCreation=true} in {@code
 * archunit.properties} for the first run, and commit the store. A frozen rule, like a {@code
 * CompositeArchRule}, does not say which findings are harmful. Run {@link #harmfulOnly} beside it
 * to learn when a frozen finding becomes harmful.
 *
 * <p>ArchUnit compares frozen findings without their line numbers, but with their file names. If
 * the file name in a finding changes, run once with {@code freeze.refreeze=true}.
 */
public final class HygieneRules {
  private HygieneRules() {}

  /** All the rules. */
  public static ArchRule all() {
    return new HygieneRule(
        "operators should follow the hygiene rules", List.of(Rule.values()), false);
  }

  /**
   * All the rules, without the findings that can do no harm in the imported program. Those are a
   * primitive, an initial value or a serialised null in a part of a resource that the program never
   * writes. Enforce this first in an existing operator: it fails as soon as someone adds such a
   * write.
   *
   * <p>Import the whole operator, without its tests. When unsure, the rule counts a finding as
   * harmful. It takes a kind as written if the imported code does any of these:
   *
   * <ul>
   *   <li>Creates, updates, patches or applies the kind, even in an exempted call, or has it as a
   *       dependent resource. Status writes do not count, nor do {@code Hygiene}'s methods for
   *       finalizers, labels and annotations.
   *   <li>Calls {@code applyChildren}, whose list may hold any kind. The owner's kind is spared,
   *       unless the code constructs an instance of it.
   *   <li>Writes an object of unknown kind, such as a {@code HasMetadata} or a {@code
   *       GenericKubernetesResource}.
   *   <li>Uses a reconciler or dependent resource that was not imported, or passes a custom
   *       resource, a client or a {@code Context} to a class that was not.
   *   <li>Has no reconciler, informer or watch for the kind, as when only the API types are
   *       imported.
   * </ul>
   *
   * <p>The Java Operator SDK adds the finalizer of a {@code Cleaner}, or of a dependent resource
   * that deletes, by applying a new instance of the kind. That makes findings harmful in top-level
   * fields, and beneath those that a new instance fills. A reconciler avoids it by returning {@code
   * JosdkHygiene.eventSource} from {@code prepareEventSources}.
   *
   * <p>The rule cannot see writes by another program that shares the API classes, by a mutating
   * webhook, by another HTTP client, or by a library that takes the resource as an {@code Object}.
   */
  public static ArchRule harmfulOnly() {
    return new HygieneRule(
        "operators should not break the hygiene rules where that does harm",
        List.of(Rule.values()),
        true);
  }

  /**
   * No primitive in an optional field that users write. Required fields and status may be
   * primitive.
   *
   * <p>A field is required if it has fabric8's {@code @Required} or {@code @JsonProperty(required =
   * true)}. The rule does not read the CRD. It also accepts a required primitive at the top level
   * of a resource, although the Java Operator SDK sets that to zero when it adds its finalizer by
   * applying a new instance.
   */
  public static ArchRule noOptionalPrimitives() {
    return rule(
        Rule.OPTIONAL_PRIMITIVES, "optional fields that users write should not be primitives");
  }

  /**
   * No initialiser, constructor, getter or {@code initSpec()} that gives a value to an optional
   * field that users write. An empty collection counts as a value. Top-level fields other than the
   * status must stay null even if they are required, because the Java Operator SDK adds its
   * finalizer by applying a new instance, which would overwrite what the user wrote.
   *
   * <p>The rule runs the constructor and getters of each API type to find out. It skips
   * {@code @JsonAnyGetter} and {@code @JsonAnySetter} maps, and the property that names a subtype.
   * It misses a default that depends on another field, and a class that can be created neither from
   * an empty JSON object nor by a constructor without arguments.
   */
  public static ArchRule noInitialValues() {
    return rule(Rule.INITIAL_VALUES, "fields that users omit should stay null");
  }

  /**
   * No {@code @JsonInclude} that overrides fabric8's default of leaving nulls out. An annotation
   * without a value does so too, because it means {@code ALWAYS}.
   *
   * <p>The rule cannot see null values inside maps and lists, which fabric8 writes.
   */
  public static ArchRule noSerializedNulls() {
    return rule(Rule.SERIALIZED_NULLS, "API types should not serialise nulls");
  }

  /**
   * No property whose JSON name differs between fabric8 7 (Jackson 2) and 8 (Jackson 3).
   *
   * <p>Examples are {@code getURL()} and {@code getxCoord()}. Put {@code @JsonProperty} with the
   * CRD's name on both the getter and the setter. The rule does not see a setter without a getter,
   * or a name that one of jackson-databind's annotations sets.
   */
  public static ArchRule noUnstableJsonNames() {
    return rule(
        Rule.UNSTABLE_JSON_NAMES, "API types should have the same JSON names on Jackson 2 and 3");
  }

  /**
   * No {@code update}, {@code replace} or {@code createOrReplace} of a custom resource, and no
   * {@code patchResource} of the Java Operator SDK.
   *
   * <p>{@code createOr(NonDeletingOperation::update)} counts too, and {@code patchStatus} does not.
   * A {@code patchResource} of a partial object does no harm, but the rule cannot tell it from one
   * of the whole resource, so mark such a call with {@link HygieneExempt}.
   *
   * <p>The rule follows a value only within one method. So it misses a helper that takes any {@code
   * HasMetadata}, and a client operation that a lambda receives or captures. It accepts fabric8's
   * merge patch or apply of a whole object, because children are written that way.
   */
  public static ArchRule noWholeObjectWrites() {
    return rule(Rule.WHOLE_OBJECT_WRITES, "custom resources should not be written whole");
  }

  /**
   * No server-side apply under the manager name that all fabric8 programs share by default.
   *
   * <p>This covers {@code serverSideApply()} and patches of that type, with no manager or with
   * {@code "fabric8"}. The rule misses an operation or {@code PatchContext} that another method
   * builds, a name that is only known at run time, and two programs that chose the same name.
   */
  public static ArchRule noDefaultFieldManager() {
    return rule(Rule.DEFAULT_FIELD_MANAGER, "server-side applies should name their field manager");
  }

  private static ArchRule rule(Rule rule, String description) {
    return new HygieneRule(description, List.of(rule), false);
  }
}
