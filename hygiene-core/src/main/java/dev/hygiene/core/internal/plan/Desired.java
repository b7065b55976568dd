package dev.hygiene.core.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.canonical.Canonical;
import dev.hygiene.core.internal.canonical.Schema;
import dev.hygiene.core.internal.canonical.SecretData;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.canonical.Stamps;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.merge.BlankKeys;
import dev.hygiene.core.internal.merge.ListOrder;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An object, or a status, to apply. It is a snapshot, so changing the author's object later changes
 * nothing. Its tree is built only when a receipt does not settle the question.
 */
public final class Desired implements Intent {
  private final Target target;
  private final String subresource;
  private final String text;
  private final Supplier<Map<String, Object>> content;
  private final FieldOptions fieldOptions;
  private final @Nullable RestartInputs inputs;
  private final MetadataFilter filter;

  private Schema schema = Schema.NONE;
  private @Nullable Fingerprint spelling;
  private @Nullable Map<String, Object> tree;
  private @Nullable Stamps stamps;
  private @Nullable Fingerprint meaning;

  /**
   * Takes a snapshot.
   *
   * @param subresource empty for the object itself
   * @param text the content as JSON, or as its {@link Fingerprint#spelling}
   * @param content gives a tree of its own, without identity and server metadata
   */
  public Desired(
      Target target,
      String subresource,
      String text,
      Supplier<Map<String, Object>> content,
      FieldOptions fieldOptions,
      @Nullable RestartInputs inputs,
      MetadataFilter filter) {
    this.target = target;
    this.subresource = subresource;
    this.text = text;
    this.content = content;
    this.fieldOptions = target.isSecret() ? fieldOptions.ofSecret() : fieldOptions;
    this.inputs = inputs;
    this.filter = filter;
  }

  /** The same snapshot, as the server treats it under this schema; with null, under none. */
  Desired under(@Nullable Schema published) {
    Schema next = requireNonNullElse(published, Schema.NONE);
    if (next.equals(schema)) {
      return this;
    }
    Desired other =
        new Desired(target, subresource, text, this::tree, fieldOptions, inputs, filter);
    other.schema = next;
    return other;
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

  boolean isPaused() {
    return inputs != null && inputs.paused();
  }

  /** Whether it may hold a null or an empty text, which a spelling writes as its length alone. */
  boolean mayHoldBlank() {
    return text.contains("null") || text.contains("\"\"") || text.indexOf('\0') >= 0;
  }

  /**
   * Whether the key of a list's item may be null, which must not be sent: see {@link BlankKeys}.
   */
  boolean mayHoldNullKey() {
    return text.contains("null") && BlankKeys.mayBeIn(tree());
  }

  boolean mayHoldEmptyList() {
    return text.contains("[]");
  }

  FieldOptions fieldOptions() {
    return fieldOptions;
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
      stamps =
          Stamps.in(
              tree(),
              byHand ? filter.keepAnnotations(RestartFormat.HASH) : filter,
              target.shape(),
              schema.shape());
    }
    return stamps;
  }

  /** Equal for two snapshots that were written the same way. */
  Fingerprint spelling() {
    if (spelling == null) {
      spelling = Fingerprint.of(text.getBytes(UTF_8), options());
    }
    return spelling;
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
      meaning = Fingerprint.ofTree(Arrays.asList(canonical, target.ref().apiVersion(), options()));
    }
    return meaning;
  }

  private String options() {
    return (fieldOptions.equals(FieldOptions.NONE) ? "" : fieldOptions.toString())
        + (inputs == null ? "" : "#");
  }

  private Map<String, Object> read() {
    Map<String, Object> result = content.get();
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
