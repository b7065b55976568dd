package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.BlankKeys;
import dev.hygiene.core.internal.merge.ListOrder;
import dev.hygiene.core.internal.restart.PodReplacement;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object, or a status, to apply. What is derived from it is worked out on first use. */
public final class Desired implements Intent {
  private static final Fingerprint HAS_RESTART_HASH = Fingerprint.ofText("has a restart hash");

  private final Target target;
  private final String subresource;
  private final Snapshot snapshot;
  private final FieldOptions fieldOptions;
  private final @Nullable RestartInputs inputs;
  private final MetadataFilter filter;

  private @Nullable Membership membership;
  private Schema schema = Schema.NONE;
  private String waitReason = "";
  private @Nullable Fingerprint fingerprint;
  private @Nullable Map<String, Object> tree;
  private @Nullable Stamps stamps;
  private @Nullable Fingerprint meaning;

  /**
   * The intent to apply a snapshot.
   *
   * @param subresource empty for the object itself
   */
  public Desired(
      Target target,
      String subresource,
      Snapshot snapshot,
      FieldOptions fieldOptions,
      @Nullable RestartInputs inputs,
      MetadataFilter filter) {
    this.target = target;
    this.subresource = subresource;
    this.snapshot = snapshot;
    this.fieldOptions =
        target.isSecret() && !fieldOptions.isEmpty() ? fieldOptions.ofSecret() : fieldOptions;
    this.inputs = inputs;
    this.filter = filter;
  }

  /** The same snapshot, as the server treats it under this schema; with null, under none. */
  Desired under(@Nullable Schema published) {
    Schema next = requireNonNullElse(published, Schema.NONE);
    if (next.shape() == schema.shape()) {
      return this;
    }
    Desired other = new Desired(target, subresource, snapshot, fieldOptions, inputs, filter);
    other.membership = membership;
    other.waitReason = waitReason;
    other.schema = next;
    other.tree = tree;
    other.fingerprint = fingerprint;
    return other;
  }

  /**
   * The same with a restart hash, for the one object that the uid means: see {@link Target#uid}.
   */
  public Desired with(@Nullable RestartInputs hash, String uid) {
    Desired other =
        new Desired(
            new Target(target.ref(), target.shape(), target.builtIn(), uid),
            subresource,
            snapshot,
            fieldOptions,
            hash,
            filter);
    other.membership = membership;
    other.waitReason = waitReason;
    other.tree = tree;
    return other;
  }

  /** The same, with a roll that must wait for this reason, unless it has an earlier one. */
  public Desired waiting(String reason) {
    if (reason.isEmpty()) {
      return this;
    }
    Desired other = with(inputs, target.uid());
    other.waitReason = waitReason.isEmpty() ? reason : waitReason;
    return other;
  }

  /** The same in the light of the schema and of the answer to a request for a roll. */
  Desired given(Evidence evidence) {
    return waiting(requireNonNullElse(evidence.waitReason(), "")).under(evidence.schema());
  }

  /** The same as a listed child of an owner. */
  public Desired as(Membership child) {
    Desired other = with(inputs, target.uid());
    other.membership = child;
    return other;
  }

  /** How it is tied to the owner whose list has it; null for a plain apply. */
  public @Nullable Membership membership() {
    return membership;
  }

  /**
   * The tree with the owner references of its {@link #membership}. It shares its parts with {@link
   * #tree}.
   *
   * @param live null if the object is to be created
   */
  Map<String, Object> withReferences(@Nullable Map<String, Object> live, Owners owners) {
    if (membership == null) {
      return tree();
    }
    List<Object> references = membership.references(tree(), live, owners);
    return Trees.withMetadata(
        tree(),
        metadata ->
            metadata.compute(
                "ownerReferences", (key, given) -> references.isEmpty() ? null : references));
  }

  /** A digest of the spec that may be stored, since it is the same under every release. */
  public String digestOfSpec(String salt) {
    Object spec = Trees.get(new Canonical(stamps()).of(Path.ROOT, tree(), Shape.UNKNOWN), "spec");
    return Encoding.hex(Arrays.asList(salt, spec), 16);
  }

  Schema schema() {
    return schema;
  }

  /** The server's word on a custom resource counts for more than its class's. */
  Shape shape() {
    return schema.exists() ? schema.shape() : target.shape();
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public @Nullable RestartInputs inputs() {
    return inputs;
  }

  @Override
  public String part() {
    return subresource;
  }

  String subresource() {
    return subresource;
  }

  boolean isStatus() {
    return !subresource.isEmpty();
  }

  /** Why a roll must wait; empty if it need not. */
  String waitReason() {
    String ofInputs = inputs == null ? "" : inputs.waitReason();
    return ofInputs.isEmpty() ? waitReason : ofInputs;
  }

  boolean waits() {
    return !waitReason().isEmpty();
  }

  /** Whether its pod template has room for the restart hash, as far as the schema is known. */
  boolean carriesHash() {
    return schema.closedTemplates().isEmpty()
        || !schema
            .closedTemplates()
            .contains(requireNonNullElse(PodTemplates.find(tree()), Path.ROOT));
  }

  PodReplacement replacementOf(Workload workload) {
    return PodReplacement.of(
        target.ref().apiKind(), workload.tree(), carriesHash(), membership != null);
  }

  /**
   * Whether the key of a list's item may be blank, which must not be sent: see {@link BlankKeys}.
   */
  boolean mayHoldBlankKey() {
    return snapshot.mayHoldBlank() && BlankKeys.mayBeIn(tree(), target.builtIn());
  }

  boolean mayHoldEmptyList() {
    return snapshot.mayHoldEmptyList();
  }

  FieldOptions fieldOptions() {
    return fieldOptions;
  }

  /** The content as the author wrote it. It must not be edited. */
  public Map<String, Object> tree() {
    if (tree == null) {
      tree = read();
    }
    return tree;
  }

  Stamps stamps() {
    if (stamps == null) {
      // An author who puts the hash on the template by hand means it to count.
      boolean byHand = inputs == null && PodTemplates.hashOf(tree()) != null;
      stamps =
          Stamps.in(
              tree(),
              byHand ? filter.keepAnnotations(RestartFormat.HASH) : filter,
              target.shape(),
              schema.shape());
    }
    return stamps;
  }

  /** The stamps that the author has set, which are ignored. */
  Set<String> ownStamps() {
    return stamps()
        .keysIn(
            snapshot.mayHoldNestedMetadata()
                ? tree()
                : Collections.singletonMap("metadata", tree().get("metadata")));
  }

  /**
   * Equal for two applies whose objects and options were written exactly alike. It is cheap, since
   * it builds no tree.
   */
  Fingerprint fingerprint() {
    if (fingerprint == null) {
      fingerprint = withOptions(snapshot.fingerprint());
    }
    return fingerprint;
  }

  /**
   * Equal for two snapshots that differ only in stamps, map order and ignored list order. Defaults
   * spelled out do count, because they make a field ours to repair.
   */
  public Fingerprint meaning() {
    if (meaning == null) {
      Canonical form = new Canonical(stamps());
      List<Path> unordered = fieldOptions.ignoreOrder();
      Object canonical =
          form.of(
              Path.ROOT,
              unordered.isEmpty() ? tree() : ListOrder.sorted(unordered, tree(), form),
              Shape.UNKNOWN);
      meaning =
          withOptions(Fingerprint.ofTree(Arrays.asList(canonical, target.ref().apiVersion())));
    }
    return meaning;
  }

  /** Equal for two snapshots whose pods would be the same, and read the same. */
  public Fingerprint meaningOfPods() {
    Object form = new Canonical(stamps()).of(Path.ROOT, tree(), Shape.UNKNOWN);
    return Fingerprint.ofTree(
        Arrays.asList(
            requireNonNullElse(PodTemplates.find(tree()), Path.ROOT).valueIn(form),
            inputs == null ? null : inputs.value()));
  }

  private Fingerprint withOptions(Fingerprint content) {
    Fingerprint all =
        fieldOptions.isEmpty() ? content : content.and(Fingerprint.ofText(fieldOptions.toString()));
    // The snapshot of a status does not state the API version.
    all = isStatus() ? all.and(Fingerprint.ofText(target.ref().apiVersion())) : all;
    all = inputs == null ? all : all.and(HAS_RESTART_HASH);
    return membership == null ? all : all.and(membership.fingerprint());
  }

  private Map<String, Object> read() {
    Map<String, Object> result = Content.strip(snapshot.tree());
    if (target.isSecret()) {
      SecretData.fold(result);
    }
    if (!isStatus() && target.builtIn()) {
      result.remove(DesiredStatus.STATUS);
    }
    if (inputs != null && !PodTemplates.hasPods(result)) {
      throw new IllegalArgumentException(
          target.ref()
              + " has no pod template at .spec.template for a restart hash to roll. Apply it without a hash.");
    }
    return result;
  }
}
