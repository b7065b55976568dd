package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.ReceiptAnnotation;
import dev.hygiene.core.internal.stored.ReceiptAnnotation.Scope;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A receipt that survives a restart of the operator. It is an annotation which says that our stored
 * fields are what the server made of exactly this desired state.
 *
 * <p>For example, a webhook stores the image {@code app:1} as {@code app@sha256:ab}. After the
 * apply, {@link #update} gives a digest of the uid, the desired pod template and our fields in the
 * stored one. A restarted operator finds that the image differs, but {@link #verdict} computes the
 * same digest and drops the difference. Once desired says {@code app:2}, or someone edits the
 * stored image, the digest no longer matches and the difference counts.
 *
 * <p>docs/internals/stored-formats.md specifies the format. The digests are stored on clusters, so
 * any change to how they are computed may restart users' pods.
 */
record StoredReceipt(Options options, Desired desired, Copy live, ThreeWayDiff diff) {

  /**
   * The result of checking a comparison against the receipt.
   *
   * @param differences the differences that the receipt does not explain
   * @param keptPods the path of the pod template or pod spec, if a write must send it as it is
   *     stored so that the webhook does not rewrite it again; otherwise null
   * @param explained the paths of the differences that the receipt explains
   */
  record Verdict(List<Difference> differences, @Nullable Path keptPods, List<Path> explained) {}

  Verdict verdict() {
    String stored = stored();
    if (stored == null || !diff.readable()) {
      return new Verdict(diff.differences(), null, List.of());
    }
    List<Difference> left = new ArrayList<>(diff.differences());
    Path keptPods = null;
    List<Path> explained = new ArrayList<>();
    Masks now = options.masksFor(desired);
    for (Scope scope : Scope.values()) {
      String part = scope.partIn(stored);
      // Older releases did not mask credentials by default, so their digests include them.
      Masks masks =
          Stream.of(now, now.withoutCredentials())
              .filter(tried -> part != null && part.equals(part(scope, tried)))
              .findFirst()
              .orElse(null);
      if (masks != null) {
        Predicate<Difference> isRewrite = isRewriteIn(scope, masks);
        left.stream().filter(isRewrite).map(Difference::path).forEach(explained::add);
        boolean explains = left.removeIf(isRewrite);
        if (scope == Scope.PODS
            && explains
            && left.stream().noneMatch(isIn(scope).and(other -> other.kind().altersValue()))) {
          keptPods = pods();
        }
      } else if (part != null && left.stream().noneMatch(isIn(scope))) {
        // An outdated receipt must be removed. Otherwise it would match again if the author
        // returned to the earlier desired state, and hide that change.
        left.add(Difference.at(annotation(), Change.Kind.UNSURE));
      }
    }
    return new Verdict(left, keptPods, explained);
  }

  /**
   * How the annotation must change after an apply, given the diff with its reply; null if it is
   * right.
   *
   * @param held whether a waiting roll has kept desired's pod template from being sent
   */
  @Nullable Difference update(boolean held) {
    String stored = stored();
    List<String> parts = new ArrayList<>();
    for (Scope scope : Scope.values()) {
      if (scope == Scope.PODS && held) {
        Optional.ofNullable(stored).map(scope::partIn).ifPresent(parts::add);
      } else if (diff.differences().stream()
          .filter(this::isNoDefault)
          .anyMatch(isRewriteIn(scope, options.masksFor(desired)))) {
        parts.add(part(scope, options.masksFor(desired)));
      }
    }
    String wanted = ReceiptAnnotation.format(parts);
    return desired.isStatus() || Objects.equals(stored, wanted)
        ? null
        : Difference.between(annotation(), stored, wanted);
  }

  /** Without a schema, an extra field in a custom resource may be just a default. */
  private boolean isNoDefault(Difference difference) {
    return difference.desired() != null || desired.target().builtIn() || desired.schema().exists();
  }

  /**
   * Selects the differences that a receipt can explain: unmasked values in this scope that we own.
   */
  private Predicate<Difference> isRewriteIn(Scope scope, Masks masks) {
    if (diff.differences().isEmpty()) {
      return difference -> false;
    }
    OwnerIndex owners = OwnerIndex.ofReadable(live.managedFields());
    return isIn(scope)
        .and(difference -> isOfUnmaskedValue(difference, masks))
        .and(
            difference ->
                owners.owners(difference.path()).stream()
                    .anyMatch(entry -> entry.isApplyOf(options.manager(), Intent.OBJECT)))
        // A custom resource's defaults are left to its schema, since the CRD may be upgraded.
        .and(difference -> desired.target().builtIn() || difference.kind() != Change.Kind.REMOVED);
  }

  private boolean isOfUnmaskedValue(Difference difference, Masks masks) {
    Path path = difference.path();
    Object stored =
        difference.kind() == Change.Kind.REORDERED
            ? path.valueIn(diff.pair().live())
            : difference.live();
    return (stored != null || difference.desired() != null)
        && Objects.equals(masks.show(path, stored), stored)
        && Objects.equals(masks.show(path, difference.desired()), difference.desired());
  }

  private Predicate<Difference> isIn(Scope scope) {
    Path pods = pods();
    return difference ->
        !difference.path().prefix(1).name().equals(DesiredStatus.STATUS)
            && (pods != null && pods.covers(difference.path())) == (scope == Scope.PODS);
  }

  /**
   * The digest of one scope. Masked values are left out, so that it cannot be used to guess them.
   */
  private String part(Scope scope, Masks masks) {
    DesiredAndLive pair = diff.pair();
    Object wanted = treeOfScope(masks.show(Path.ROOT, pair.desired()), scope);
    Object ours =
        treeOfScope(
            OwnedPart.withRepeats(masks.show(Path.ROOT, pair.live()), pair.owners()), scope);
    return scope.part(live.uid(), wanted, ours);
  }

  private @Nullable Object treeOfScope(@Nullable Object object, Scope scope) {
    Canonical stampless = new Canonical(desired.withSchema(null).stamps());
    Map<String, Object> tree = Trees.map(stampless.of(Path.ROOT, Trees.map(object), Shape.UNKNOWN));
    tree.remove(DesiredStatus.STATUS);
    Path pods = pods();
    Object ofPods =
        pods == null ? null : Trees.map(pods.parent().valueIn(tree)).remove(pods.name());
    return scope == Scope.PODS ? ofPods : tree;
  }

  private @Nullable Path pods() {
    return PodTemplates.podsOf(diff.pair().live());
  }

  private Path annotation() {
    return ReceiptAnnotation.pathOf(options.manager());
  }

  private @Nullable String stored() {
    return desired.isStatus()
        ? null
        : ReceiptAnnotation.in(
            Trees.map(Trees.get(diff.pair().live(), "metadata", "annotations")), options.manager());
  }

  @Override
  public String toString() {
    return "StoredReceipt";
  }
}
