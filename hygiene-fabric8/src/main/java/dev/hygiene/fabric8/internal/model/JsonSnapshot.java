package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Snapshot;
import java.util.Map;

/**
 * A desired object that is not a generated model, or a status, as the client serializes it. The
 * JSON is parsed only if it must be compared.
 */
record JsonSnapshot(String json, Fingerprint fingerprint, Models models) implements Snapshot {
  @Override
  public Map<String, Object> tree() {
    return models.parse(json);
  }

  @Override
  public boolean mayHoldNestedMetadata() {
    return true;
  }

  @Override
  public boolean mayHoldEmptyList() {
    return json.contains("[]");
  }

  @Override
  public boolean mayHoldBlank() {
    return json.contains("null") || json.contains("\"\"");
  }

  // The JSON may hold secrets.
  @Override
  public String toString() {
    return "JsonSnapshot";
  }
}
