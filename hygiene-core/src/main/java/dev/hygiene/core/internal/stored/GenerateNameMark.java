package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a template key that the author has set from one of the {@link RetiredTemplateKeys}, which
 * looks the same once desired lacks it. An apply that sends such a key, and keeps no leftover, also
 * sends a null generateName. The server stores nothing for that, and records in managedFields that
 * we sent it. docs/compatibility.md specifies the mark.
 */
public final class GenerateNameMark {
  private static final String METADATA = "metadata";
  private static final Path FIELD = Path.of(METADATA, "generateName");

  private GenerateNameMark() {}

  /** Whether our last apply has the mark, so that the object has no leftovers. */
  public static boolean isOn(Map<String, Object> live, Owners owners) {
    FieldSet metadata = owners.ours() == null ? null : owners.ours().field(METADATA);
    return metadata != null && metadata.field(FIELD.name()) != null && FIELD.valueIn(live) == null;
  }

  /** The body, with the mark if it is due and the field is free for it. */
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

  /** A stored tree as if it held the mark, which its absence must not make look incomplete. */
  public static Map<String, Object> shownIn(Map<String, Object> live) {
    return with(live, "");
  }

  private static Map<String, Object> with(Map<String, Object> tree, @Nullable String value) {
    return Trees.withMetadata(tree, metadata -> metadata.put(FIELD.name(), value));
  }
}
