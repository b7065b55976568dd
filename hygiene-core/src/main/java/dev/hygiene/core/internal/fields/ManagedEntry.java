package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One entry of managedFields.
 *
 * @param subresource empty for the object itself
 * @param time in the server's format, which sorts correctly as text; may be empty
 * @param fields null if the entry is of a type that we cannot read
 */
public record ManagedEntry(
    String manager,
    String operation,
    String apiVersion,
    String subresource,
    String time,
    @Nullable FieldSet fields) {
  /** The operation of a server-side apply; all other writes are updates. */
  public static final String APPLY = "Apply";

  /** The only type of field set that Kubernetes has. */
  public static final String FIELDS_V1 = "FieldsV1";

  /** Reads an entry from its tree. */
  public static ManagedEntry of(@Nullable Object tree) {
    Map<String, Object> entry = Trees.map(tree);
    boolean readable = FIELDS_V1.equals(entry.get("fieldsType"));
    return new ManagedEntry(
        Objects.toString(entry.get("manager"), ""),
        Objects.toString(entry.get("operation"), ""),
        Objects.toString(entry.get("apiVersion"), ""),
        Objects.toString(entry.get("subresource"), ""),
        Objects.toString(entry.get("time"), ""),
        readable ? new FieldSet(Trees.map(entry.get("fieldsV1"))) : null);
  }

  /** Whether the entry records a server-side apply. */
  public boolean isApply() {
    return operation.equals(APPLY);
  }

  /** Whether it owns anything at or beneath a path of fields. A malformed entry owns nothing. */
  public boolean owns(Path path) {
    try {
      return new Owners(fields, List.of()).at(path).ours() != null;
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  /** Whether this is the entry that the manager's applies to the subresource maintain. */
  public boolean isApplyOf(String name, String ofSubresource) {
    return isApply() && manager.equals(name) && subresource.equals(ofSubresource);
  }

  /** The paths that this entry owns. */
  public List<Path> paths() {
    return fields == null ? List.of() : fields.paths();
  }

  /** A copy of this entry that owns exactly these paths. */
  public ManagedEntry owning(Collection<Path> paths) {
    return new ManagedEntry(manager, operation, apiVersion, subresource, time, FieldSet.of(paths));
  }

  ManagedEntry withApiVersion(String version) {
    return new ManagedEntry(manager, operation, version, subresource, time, fields);
  }

  /** Whether both entries have the same manager, operation and subresource. */
  public boolean isOfSameWriter(ManagedEntry other) {
    return manager.equals(other.manager)
        && operation.equals(other.operation)
        && subresource.equals(other.subresource);
  }

  /** The entry as it is written in managedFields. */
  public Map<String, Object> toTree() {
    Map<String, Object> tree = new LinkedHashMap<>();
    tree.put("manager", manager);
    tree.put("operation", operation);
    tree.put("apiVersion", apiVersion);
    tree.put("subresource", subresource);
    tree.put("time", time);
    tree.values().removeIf(""::equals);
    tree.put("fieldsType", FIELDS_V1);
    tree.put("fieldsV1", fields == null ? Map.of() : fields.raw());
    return tree;
  }
}
