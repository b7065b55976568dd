package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.util.List;

/**
 * The newest version of an object that this operator has seen.
 *
 * @param uid the hash code of its uid. Uids are random, so that is enough to tell them apart
 * @param number see {@link Copy#version}
 * @param content a fingerprint of its content as the server returned it; 0 if this version was seen
 *     only in a cache
 * @param doubtful whether the stored object may differ although the cache does not show it: a write
 *     has had no reply, or the object was found to be deleted
 */
public record Version(int uid, long number, long content, boolean doubtful) {

  static final Version NONE = new Version(0, Copy.NO_VERSION, 0, false);

  static Version of(Copy copy, long content) {
    return new Version(copy.uid().hashCode(), copy.version(), content, false);
  }

  static long contentOf(Copy copy) {
    return Fingerprint.ofTree(List.of(copy.content(true), copy.isDeleting())).high();
  }
}
