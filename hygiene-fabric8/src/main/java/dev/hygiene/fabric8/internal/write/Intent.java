package dev.hygiene.fabric8.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.canonical.Canonical;
import dev.hygiene.core.internal.canonical.SecretData;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.canonical.Stamps;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one call wants of an object, or of its status. It is a snapshot, so mutating the author's
 * object later changes nothing. Its JSON is parsed only when a receipt does not settle the
 * question.
 */
final class Intent {
  static final String STATUS = "status";

  final ObjectRef ref;
  final Class<?> type;

  /** Empty for the object itself. */
  final String subresource;

  final @Nullable RestartInputs inputs;
  final @Nullable SharedConditions conditions;
  final List<Path> leftToOthers;
  final Fingerprint text;

  private final MetadataFilter filter;
  private final Snapshot snapshot;
  private final String options;
  private @Nullable Map<String, Object> tree;
  private @Nullable Stamps stamps;
  private @Nullable Fingerprint meaning;

  /** The author's object at one moment, as text to recognise it by and as a tree. */
  private record Snapshot(String text, Supplier<Map<String, Object>> tree) {
    static Snapshot of(String json, Models models) {
      return new Snapshot(json, () -> models.parse(json));
    }
  }

  private Intent(
      HasMetadata object,
      Snapshot snapshot,
      @Nullable RestartInputs inputs,
      @Nullable SharedConditions conditions,
      Settings settings,
      Models models) {
    this.ref = ObjectRef.of(object);
    this.type = models.classOf(object);
    this.subresource = conditions == null ? "" : STATUS;
    this.inputs = inputs;
    this.conditions = conditions;
    this.leftToOthers = leftToOthers(object, settings);
    this.filter = settings.filter();
    this.snapshot = snapshot;
    this.options =
        (leftToOthers.isEmpty() ? "" : leftToOthers.toString())
            + (inputs == null ? "" : inputs.annotation() + inputs.paused());
    this.text = Fingerprint.of(snapshot.text().getBytes(UTF_8), options);
  }

  static Intent ofObject(
      HasMetadata desired, @Nullable RestartInputs inputs, Settings settings, Models models) {
    ObjectRef ref = ObjectRef.of(desired);
    Map<String, Object> tree = models.builtInTree(desired);
    Snapshot snapshot =
        tree == null
            ? Snapshot.of(models.json(ref, desired), models)
            : new Snapshot(Fingerprint.spelling(tree), () -> tree);
    return new Intent(desired, snapshot, inputs, null, settings, models);
  }

  static Intent ofStatus(
      HasMetadata live,
      Map<String, Object> body,
      SharedConditions conditions,
      Settings settings,
      Models models) {
    return new Intent(
        live, Snapshot.of(Json.write(body), models), null, conditions, settings, models);
  }

  boolean isStatus() {
    return conditions != null;
  }

  boolean mayHoldEmptyList() {
    return snapshot.text().contains("[]");
  }

  boolean isSecret() {
    return SecretData.isSecret(ref.apiVersion(), ref.kind());
  }

  /** The content as the author wrote it. It must not be edited. */
  Map<String, Object> tree() {
    if (tree == null) {
      tree = read();
    }
    return tree;
  }

  Stamps stamps() {
    if (stamps == null) {
      // An author who puts the hash on the template by hand means it to count.
      boolean byHand = inputs == null && PodTemplates.hashOf(tree()) != null;
      stamps = Stamps.in(tree(), byHand ? filter.keepAnnotations(RestartFormat.HASH) : filter);
    }
    return stamps;
  }

  /**
   * Equal for two intents that differ only in stamps and map order. Defaults spelled out do count,
   * because they make a field ours to repair.
   */
  Fingerprint meaning() {
    if (meaning == null) {
      meaning =
          Fingerprint.ofTree(
              Arrays.asList(
                  new Canonical(stamps()).of(Path.ROOT, tree(), Shape.UNKNOWN),
                  ref.apiVersion(),
                  options));
    }
    return meaning;
  }

  boolean matches(Receipt receipt) {
    return text.equals(receipt.text())
        || (receipt.meaning() != null && meaning().equals(receipt.meaning()));
  }

  private Map<String, Object> read() {
    Map<String, Object> content = Models.contentOf(snapshot.tree().get());
    if (isSecret()) {
      SecretData.fold(content);
    }
    if (!isStatus() && ModelShapes.isBuiltIn(type)) {
      content.remove(STATUS);
    }
    if (inputs != null && PodTemplates.find(content) == null && !PodTemplates.isPod(content)) {
      throw new IllegalArgumentException(
          ref
              + " has no pod template at .spec.template for a restart hash to roll. Apply it without a hash.");
    }
    return content;
  }

  private static List<Path> leftToOthers(HasMetadata object, Settings settings) {
    return settings.leftToOthers().isEmpty()
        ? List.of()
        : settings.leftToOthers().stream()
            .filter(left -> left.objects().test(object))
            .map(Settings.LeftToOthers::path)
            .toList();
  }
}
