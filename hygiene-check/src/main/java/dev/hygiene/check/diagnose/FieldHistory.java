package dev.hygiene.check.diagnose;

import dev.hygiene.check.diagnose.Write.Edit;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import java.time.Duration;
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
  /** Two full rounds of two writers are four changes, of which three undo the one before. */
  private static final int REVERTS_IN_A_FIGHT = 3;

  /** A person may try something twice, and a status may go back and forth twice. */
  private static final int REVERTS_IN_A_LONG_FIGHT = 5;

  private static final int NEW_VALUES_IN_A_LOOP = 4;

  /** At least this many changes, which come less than this interval apart on average. */
  private record Pace(int changes, Duration interval) {}

  /** A status that changes more slowly is taken as a periodic report. */
  private static final Pace STATUS_LOOP = new Pace(5, Duration.ofSeconds(5));

  /** A phase that goes back and forth this often, or a list that grows so, is no progress. */
  private static final Pace LONG_STATUS_LOOP = new Pace(20, Duration.ofSeconds(5));

  /** A counter that runs this fast counts the reconciles that its own writes trigger. */
  private static final Pace COUNTER_LOOP = new Pace(100, Duration.ofMillis(200));

  /** A larger number is taken as a time in seconds since 1970. */
  private static final long MAX_COUNTER = 1_000_000_000;

  private static final int MAX_WRITERS = 10;

  final Path path;
  final boolean isStamp;
  final Map<String, Integer> writers = new TreeMap<>();
  int changes;

  /** The JSON Pointer of the field, as of its last change. */
  String pointer = "";

  private final boolean isOfBasicKind;
  private final long firstNanos = System.nanoTime();
  private long lastNanos;
  private int reverts;

  /** The changes that were neither routine nor the platform's. */
  private int unexplained;

  /** The unexplained changes that replaced one value with another. */
  private int replacements;

  private boolean wasRemoved;

  /** What makes it a loop if it is in a status, which depends on its type of value. */
  private Pace statusLoop = STATUS_LOOP;

  /** Whether a deployment tool has added it, or a known writer that is no such tool removed it. */
  private boolean cannotBeDefault;

  /** How often the writer was another than the one before. */
  private int turns;

  private @Nullable String lastWriter;
  private Finding.Field last;

  FieldHistory(Edit first, Write write) {
    path = first.path();
    isStamp = Metadata.isStamp(write.after, path);
    isOfBasicKind = write.isOfBasicKind();
    last = first.shown();
  }

  /** Takes one change, and the reverts that the fight detector remembers of the field. */
  void add(Edit edit, Write write, String writer, boolean routine, int recentReverts) {
    Change.Kind kind = edit.raw().kind();
    changes++;
    reverts = Math.max(reverts, recentReverts);
    lastNanos = System.nanoTime();
    last = edit.shown();
    pointer = path.pointerIn(kind == Change.Kind.REMOVED ? write.before : write.after);
    wasRemoved |= kind == Change.Kind.REMOVED;
    Object value = edit.raw().desired();
    if (value instanceof Number number && number.longValue() < MAX_COUNTER) {
      statusLoop = write.changes("generation") ? STATUS_LOOP : COUNTER_LOOP;
    } else {
      statusLoop = value instanceof List ? LONG_STATUS_LOOP : STATUS_LOOP;
    }
    if (writers.size() < MAX_WRITERS || writers.containsKey(writer)) {
      writers.merge(writer, 1, Integer::sum);
    }
    turns += lastWriter == null || lastWriter.equals(writer) ? 0 : 1;
    lastWriter = writer;
    cannotBeDefault |=
        Writers.isDeploymentTool(writer)
            ? kind == Change.Kind.ADDED
            : kind == Change.Kind.REMOVED && Writers.isKnown(writer);
    if (!routine && !Writers.isPlatform(writer)) {
      unexplained++;
      replacements += kind == Change.Kind.CHANGED || kind == Change.Kind.REORDERED ? 1 : 0;
    }
  }

  boolean isStatus() {
    return Write.STATUS.covers(path);
  }

  boolean isMetadata() {
    return Metadata.ROOT.covers(path);
  }

  /** The named writers that have changed the field more than once. */
  private List<String> repeatWriters() {
    return writers.keySet().stream()
        .filter(writer -> Writers.isKnown(writer) && writers.getOrDefault(writer, 0) > 1)
        .toList();
  }

  /** Whether its changes are likely to be those of programs that enforce their own values. */
  private boolean isEnforced() {
    return unexplained > 1 && !isStatus() && repeatWriters().stream().noneMatch(Writers::isByHand);
  }

  private boolean keepsReverting() {
    return reverts >= (isEnforced() ? REVERTS_IN_A_FIGHT : REVERTS_IN_A_LONG_FIGHT);
  }

  /** Whether managers of different names keep taking the field from each other, with any values. */
  boolean hasRivals() {
    List<String> rivals = repeatWriters();
    return rivals.size() > 1
        && !rivals.stream()
            .allMatch(each -> Writers.isKubernetes(each) || Writers.isAutoscaler(each))
        && turns >= REVERTS_IN_A_FIGHT
        && (keepsReverting() || (isEnforced() && !path.equals(Write.VERSION)))
        && !isHarmlessBookkeeping();
  }

  /** Whether it goes back and forth, under one name or against an unknown writer. */
  boolean flips() {
    List<String> named = repeatWriters();
    return keepsReverting()
        && !isStatus()
        && !isHarmlessBookkeeping()
        && unexplained > 1
        && (named.isEmpty() || !named.stream().allMatch(Writers::isPlatform));
  }

  /**
   * Tools that apply one object in turn add, remove and rewrite their stamps, which does no harm
   * until a stamp reaches a pod template. But one that flips between two values shows that two
   * installations claim the object.
   */
  private boolean isHarmlessBookkeeping() {
    boolean claimedTwice = !wasRemoved && !path.name().contains("last-applied");
    return isBookkeeping() && (!keepsReverting() || (isOnlyByTools() && !claimedTwice));
  }

  /** Whether it is a stamp or a directive among the object's own labels and annotations. */
  private boolean isBookkeeping() {
    String map = path.parent().name();
    return isMetadata()
        && Stamps.MAPS.contains(map)
        && !Stamps.isInherited(MetadataFilter.gitOps(), map, path.name());
  }

  private boolean isOnlyByTools() {
    return repeatWriters().stream().allMatch(Writers::isDeploymentTool);
  }

  /** Whether it is a field of a spec that an operator adds, and a tool may have taken out. */
  boolean isAddedDefault() {
    return wasRemoved && !cannotBeDefault && !isMetadata() && !isStatus() && !path.name().isEmpty();
  }

  /** Whether it keeps getting new values. A tool's own stamps do, and so do scaled replicas. */
  boolean neverSettles() {
    if (isStatus()) {
      boolean isText = String.valueOf(last.after()).startsWith("\"");
      return !isOfBasicKind
          && (reaches(statusLoop, unexplained) || (isText && reaches(LONG_STATUS_LOOP, reverts)));
    }
    boolean expected = isStamp || (isBookkeeping() && isOnlyByTools()) || Write.isReplicas(path);
    return !expected && replacements - reverts >= NEW_VALUES_IN_A_LOOP;
  }

  private boolean reaches(Pace pace, int count) {
    return count >= pace.changes()
        && lastNanos - firstNanos < pace.interval().toNanos() * (count - 1);
  }

  Finding.Field shown() {
    return new Finding.Field(
        last.path(), last.before(), last.after(), changes, new TreeMap<>(writers));
  }
}
