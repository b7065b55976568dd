package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.util.List;

/**
 * The newest version of an object that this operator knows to have existed.
 *
 * @param uid the hash code of its uid, which the server draws at random
 * @param number see {@link Copy#version}
 * @param content a fingerprint of its content as the server sent it; 0 if only a cache showed it
 * @param doubtful whether it may be outdated with no event to come: a write went unanswered, or the
 *     object was found to be gone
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
