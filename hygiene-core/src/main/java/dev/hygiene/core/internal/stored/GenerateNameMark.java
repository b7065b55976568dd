package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A mark in managedFields which says that the operator itself has set the {@link
 * RetiredTemplateKeys} in a pod template. docs/internals/stored-formats.md specifies it.
 *
 * <p>For example, a live template has {@code app.kubernetes.io/version}, and desired does not. If
 * release 0.1 inherited that label, it must stay, or the upgrade would roll the pods. If the
 * operator set it and has now dropped it, it must go. The object looks the same in both cases. So
 * an apply that sends such a key, and keeps none from 0.1, also sends {@code generateName: null}.
 * The server stores no value for that, but lists the field in our managedFields entry.
 *
 * <p>Release 0.2 first stored it. Fixtures: {@code generate-name-mark}, of 0.2.0 and 0.3.0.
 */
public final class GenerateNameMark {
  private static final String METADATA = "metadata";
  private static final Path FIELD = Path.of(METADATA, "generateName");

  private GenerateNameMark() {}

  /** Whether our last apply sent the mark, so that the template has no key that 0.1 inherited. */
  public static boolean isOn(Map<String, Object> live, Owners owners) {
    FieldSet metadata = owners.ours() == null ? null : owners.ours().field(METADATA);
    return metadata != null && metadata.field(FIELD.name()) != null && FIELD.valueIn(live) == null;
  }

  /** The body, with the mark if it needs one and nobody uses generateName on this object. */
  public static Map<String, Object> add(
      Map<String, Object> body, Stamps stamps, Map<String, Object> live, Owners owners) {
    boolean free =
        FIELD.valueIn(body) == null
            && FIELD.valueIn(live) == null
            && owners.at(FIELD).others().isEmpty();
    return free && stamps.hasRetiredKey(body) && !stamps.hasLeftover(body)
        ? with(body, null)
        : body;
  }

  /**
   * The live tree with a placeholder for generateName. The mark is owned but has no value, which
   * would otherwise look as if an informer had stripped the field.
   */
  public static Map<String, Object> shownIn(Map<String, Object> live) {
    return with(live, "");
  }

  private static Map<String, Object> with(Map<String, Object> tree, @Nullable String value) {
    return Trees.withMetadata(tree, metadata -> metadata.put(FIELD.name(), value));
  }
}
