package dev.hygiene.fabric8.internal.external;

import dev.hygiene.core.internal.children.Gate;
import java.util.Map;

/**
 * The records that an owner wants in one system.
 *
 * @param adopted those that an earlier version of the operator has made
 * @param abandoned whether the owner's records are to be forgotten, without a call
 */
public record RecordList(
    Provider provider,
    Map<String, Object> wanted,
    Map<String, Object> adopted,
    boolean abandoned,
    Gate gate) {

  // The values may be secrets.
  @Override
  public String toString() {
    return provider.name();
  }
}
