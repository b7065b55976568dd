package dev.hygiene.check.diagnose;

import dev.hygiene.check.diagnose.Write.Edit;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How one field has changed, and whether that is a loop. For example, with an autoscaler and Argo
 * CD as the writers of {@code replicas}:
 *
 * <ul>
 *   <li>3, 5, 3, 5, 3, 5, 3, all by the autoscaler, is its job.
 *   <li>3, 5, 3, by the two in turn, is one edit that was undone.
 *   <li>3, 5, 3, 6, 3, by the two in turn, is a fight.
 * </ul>
 */
final class FieldHistory {
  private static final int NEW_VALUES_IN_A_LOOP = 4;
  private static final int STATUS_CHANGES_IN_A_LOOP = 5;

  /** A phase that goes back and forth this often is no progress. */
  private static final int PHASE_REVERTS_IN_A_LOOP = 20;

  /** A status that changes less often than this is taken as a periodic report. */
  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(5);

  /** Two full rounds of two writers. */
  private static final int TURNS_IN_A_FIGHT = 3;

  private static final int MAX_WRITERS = 10;

  final Path path;
  final boolean isStamp;
  private final Map<String, Integer> writers = new LinkedHashMap<>();
  private final long firstNanos = System.nanoTime();
  private long lastNanos;
  private int changes;
  private int reverts;
  private boolean flips;

  /** The changes that were neither routine nor the platform's. */
  private int unexplained;

  /** Those of them that replaced one value with another. */
  private int replacements;

  private boolean wasRemoved;

  /** Whether a deployment tool has added it, or another known writer has removed it. */
  private boolean isUnlikeDefault;

  /** How often the writer was another than the one before. */
  private int turns;

  private @Nullable String lastWriter;
  private Finding.Field last;
  private String pointer = "";

  FieldHistory(Edit first, Write write) {
    path = first.path();
    isStamp = Metadata.isStamp(write.after, path);
    last = Finding.Field.of(first.shown());
  }

  void add(Edit edit, Write write, String writer, boolean routine) {
    Change.Kind kind = edit.raw().kind();
    changes++;
    lastNanos = System.nanoTime();
    last = Finding.Field.of(edit.shown());
    pointer = path.pointerIn(kind == Change.Kind.REMOVED ? write.before : write.after);
    wasRemoved |= kind == Change.Kind.REMOVED;
    if (writers.size() < MAX_WRITERS || writers.containsKey(writer)) {
      writers.merge(writer, 1, Integer::sum);
    }
    turns += lastWriter == null || lastWriter.equals(writer) ? 0 : 1;
    lastWriter = writer;
    isUnlikeDefault |=
        Writers.isDeploymentTool(writer)
            ? kind == Change.Kind.ADDED
            : kind == Change.Kind.REMOVED && Writers.isKnown(writer);
    if (!routine && !Writers.isPlatform(writer)) {
      unexplained++;
      replacements += kind == Change.Kind.CHANGED || kind == Change.Kind.REORDERED ? 1 : 0;
    }
  }

  /** Takes the verdict of the fight detector, which forgets a field that has rested. */
  void reverted(int recentReverts, boolean isFight) {
    reverts = Math.max(reverts, recentReverts);
    flips |= isFight;
  }

  int changes() {
    return changes;
  }

  /** The JSON Pointer of the field, as of its last change. */
  String pointer() {
    return pointer;
  }

  boolean isStatus() {
    return Write.STATUS.covers(path);
  }

  boolean isMetadata() {
    return Metadata.ROOT.covers(path);
  }

  /** The named writers that have changed the field more than once. */
  private List<String> regulars() {
    return writers.keySet().stream()
        .filter(writer -> Writers.isKnown(writer) && writers.getOrDefault(writer, 0) > 1)
        .toList();
  }

  /** Whether managers of different names keep taking the field from each other. */
  boolean hasRivals() {
    List<String> rivals = regulars();
    // Programs need not flip between the same two values, and need fewer rounds than a person.
    boolean programs =
        unexplained > 1
            && !isStatus()
            && !path.equals(Write.VERSION)
            && rivals.stream().noneMatch(Writers::isByHand);
    return rivals.size() > 1
        && turns >= TURNS_IN_A_FIGHT
        && (flips || programs)
        && !isTurnOfTools();
  }

  /** Whether it goes back and forth, under one name or against an unknown writer. */
  boolean flips() {
    List<String> named = regulars();
    return flips
        && !isStatus()
        && !isTurnOfTools()
        && unexplained > 1
        && (named.isEmpty() || !named.stream().allMatch(Writers::isPlatform));
  }

  /**
   * Tools that apply one object in turn add, remove and rewrite their stamps, which does no harm
   * until a stamp reaches a pod template. But one that flips between two values shows that two
   * installations claim the object.
   */
  private boolean isTurnOfTools() {
    boolean claimedTwice = !wasRemoved && !path.name().contains("last-applied");
    return isBookkeeping() && (!flips || (isOnlyByTools() && !claimedTwice));
  }

  /** Whether it is a stamp or a directive among the object's own labels and annotations. */
  private boolean isBookkeeping() {
    String map = path.parent().name();
    return isMetadata()
        && Stamps.MAPS.contains(map)
        && !Stamps.isInherited(MetadataFilter.gitOps(), map, path.name());
  }

  private boolean isOnlyByTools() {
    return regulars().stream().allMatch(Writers::isDeploymentTool);
  }

  /** Whether it is a field of a spec that an operator adds, and a tool may have taken out. */
  boolean isAddedDefault() {
    return wasRemoved && !isUnlikeDefault && !isMetadata() && !isStatus() && !path.name().isEmpty();
  }

  /** Whether it keeps getting new values. A tool's own stamps do, and so do scaled replicas. */
  boolean neverSettles() {
    if (isStatus()) {
      boolean isText = String.valueOf(last.after()).startsWith("\"");
      return (unexplained >= STATUS_CHANGES_IN_A_LOOP && isFast(unexplained))
          || (isText && reverts >= PHASE_REVERTS_IN_A_LOOP && isFast(reverts));
    }
    boolean expected = isStamp || (isBookkeeping() && isOnlyByTools()) || Write.isReplicas(path);
    return !expected && replacements - reverts >= NEW_VALUES_IN_A_LOOP;
  }

  private boolean isFast(int count) {
    return lastNanos - firstNanos < STATUS_INTERVAL.toNanos() * (count - 1);
  }

  Finding.Field shown() {
    return new Finding.Field(
        last.path(), last.before(), last.after(), changes, new TreeMap<>(writers));
  }
}
