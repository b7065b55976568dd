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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An object or a status to apply. Its tree and fingerprints are computed on first use. */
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

  /** A copy that is compared under the given schema, or under none if that is null. */
  Desired withSchema(@Nullable Schema published) {
    Schema next = requireNonNullElse(published, Schema.NONE);
    if (next.shape() == schema.shape()) {
      return this;
    }
    Desired other = new Desired(target, subresource, snapshot, fieldOptions, inputs, filter);
    other.membership = membership;
    other.waitReason = waitReason;
    other.schema = next;
    other.tree = tree;

    return other;
  }

  /** A copy with these restart inputs, for the object with this {@link Target#uid}. */
  public Desired with(@Nullable RestartInputs hash, String uid) {
    return with(
        new Target(target.ref(), target.shape(), target.builtIn(), uid), fieldOptions, hash);
  }

  /** A copy with other options for its fields. */
  public Desired with(UnaryOperator<FieldOptions> change) {
    return with(target, change.apply(fieldOptions), inputs);
  }

  private Desired with(Target object, FieldOptions options, @Nullable RestartInputs hash) {
    Desired other = new Desired(object, subresource, snapshot, options, hash, filter);
    other.membership = membership;
    other.waitReason = waitReason;
    other.tree = tree;
    return other;
  }

  /** A copy whose roll must wait for this reason. An earlier reason takes precedence. */
  public Desired waiting(String reason) {
    if (reason.isEmpty()) {
      return this;
    }
    Desired other = with(inputs, target.uid());
    other.waitReason = waitReason.isEmpty() ? reason : waitReason;
    return other;
  }

  /** A copy with the evidence's schema, and with the wait that a roll policy has asked for. */
  Desired withAnswers(Evidence evidence) {
    return waiting(requireNonNullElse(evidence.waitReason(), "")).withSchema(evidence.schema());
  }

  /** A copy that is applied as a child of an owner, as in {@code applyChildren}. */
  public Desired as(Membership child) {
    Desired other = with(inputs, target.uid());
    other.membership = child;
    return other;
  }

  /** How the child is tied to its owner; null outside {@code applyChildren}. */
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

  /** A digest of the spec. It may be stored, because every release computes the same one. */
  public String digestOfSpec(String salt) {
    Object spec = Trees.get(new Canonical(stamps()).of(Path.ROOT, tree(), Shape.UNKNOWN), "spec");
    return Encoding.hex(Arrays.asList(salt, spec), 16);
  }

  Schema schema() {
    return schema;
  }

  /** The shape from the server's schema if there is one, and otherwise from the Java class. */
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

  /** False if the CRD's schema is known to allow no restart hash on the pod template. */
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
   * Whether a list item may have a null or empty key field, which must not be sent: see {@link
   * BlankKeys}.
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

  /** The options as they apply to this stored object. */
  FieldOptions fieldOptionsFor(Map<String, Object> live) {
    return fieldOptions.resolved(tree(), live);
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
      // The restart hash is normally a stamp, but one that the author sets by hand is compared.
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

  /** The keys of the stamps in the author's object, for a warning that they are ignored. */
  Set<String> stampsSetByAuthor() {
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
    return withOptions(snapshot.fingerprint());
  }

  /**
   * Like {@link #fingerprint}, but stamps, map order and the order of {@code ignoreOrder} lists do
   * not change it. Setting a field to its default value does, because we then own the field and
   * must repair it.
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
      meaning = withOptions(Fingerprint.ofTree(canonical));
    }
    return meaning;
  }

  /** A fingerprint of the pod template, without its stamps, and of the restart inputs. */
  public Fingerprint meaningOfPods() {
    Object form = new Canonical(stamps()).of(Path.ROOT, tree(), Shape.UNKNOWN);
    return Fingerprint.ofTree(
        Arrays.asList(
            requireNonNullElse(PodTemplates.find(tree()), Path.ROOT).valueIn(form),
            inputs == null ? null : inputs.value()));
  }

  private Fingerprint withOptions(Fingerprint content) {
    // A kind has only a few API versions, so their hash codes tell them apart.
    Fingerprint all = content.and(new Fingerprint(0, target.ref().apiVersion().hashCode()));
    all = fieldOptions.isEmpty() ? all : all.and(Fingerprint.ofText(fieldOptions.toString()));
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
