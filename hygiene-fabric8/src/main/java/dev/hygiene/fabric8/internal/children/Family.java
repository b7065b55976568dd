package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What is remembered of one owner's children between passes. Losing it costs a search. A pass holds
 * its lock.
 */
final class Family {
  /** The objects that may be its children: those that were listed or found, and not seen to go. */
  final Map<Fingerprint, ObjectRef> members = new HashMap<>();

  /** The unlisted members that stay, as they were last read. */
  final Map<Fingerprint, HasMetadata> kept = new HashMap<>();

  /** The resourceVersions of cached objects that were deleted, or turned out to be no members. */
  final Set<String> dismissed = new HashSet<>();

  /** The kinds for which the server has been searched. */
  final Set<ApiKind> searched = new HashSet<>();

  /** The kinds that the operator may not list. */
  final Set<ApiKind> forbidden = new HashSet<>();

  /** Whether the owner's record of kinds has been read from the server. */
  boolean recordRead;
}
