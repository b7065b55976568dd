package dev.hygiene.core.internal.report;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Detects two writers that keep setting one field to different values.
 *
 * <p>An edit is a <em>revert</em> if it restores the value from before the previous edit. For
 * example, if {@code replicas} goes 3, 5, 3, 5, 3, 5, 3, then all edits but the first are reverts,
 * and the fifth revert is reported as a fight. From then on, our repairs of the field are spaced
 * out. Only fingerprints of the values are kept.
 */
public final class FightDetector {
  /** Five reverts are three full rounds. Fewer may be a person trying something out. */
  private static final int REVERTS_IN_A_FIGHT = 5;

  /**
   * How long an edit is remembered. GitOps tools revert only once in each sync interval, so this
   * must be longer than those.
   */
  private static final Duration RETENTION = Duration.ofMinutes(15);

  private static final Duration REPAIR_INTERVAL = Duration.ofSeconds(20);
  private static final Duration REPORT_INTERVAL = Duration.ofMinutes(5);
  private static final int MAX_FIELDS = 20_000;

  private record Field(Fingerprint object, Fingerprint path) {}

  private record History(
      Fingerprint before, String writer, int reverts, Instant edited, Instant reported) {}

  private final InstantSource clock;
  private final Cache<Field, History> fields =
      Caffeine.newBuilder().maximumSize(MAX_FIELDS).executor(Runnable::run).build();

  /** Creates a detector with no history. */
  public FightDetector(InstantSource clock) {
    this.clock = clock;
  }

  /**
   * Notes that a writer changed a field from its live to its desired value.
   *
   * @return the fight that this edit is part of, when it is new or has not been reported for a
   *     while
   */
  public Optional<Fight> edited(
      Fingerprint object, Difference edit, @Nullable String writer, Masks masks) {
    Field field = field(object, edit.path());
    Instant now = clock.instant();
    String name = requireNonNullElse(writer, Fight.UNKNOWN_WRITER);
    History last =
        requireNonNullElse(
            recent(field), new History(new Fingerprint(0, 0), name, 0, now, Instant.MIN));
    boolean reverted = last.before().equals(Fingerprint.ofTree(edit.desired()));
    int reverts = last.reverts() + (reverted ? 1 : 0);
    boolean report =
        reverted
            && reverts >= REVERTS_IN_A_FIGHT
            && last.reported().plus(REPORT_INTERVAL).isBefore(now);
    fields.put(
        field,
        new History(
            Fingerprint.ofTree(edit.live()), name, reverts, now, report ? now : last.reported()));
    if (!report) {
      return Optional.empty();
    }
    Change shown = masks.show(edit, null);
    return Optional.of(new Fight(shown.path(), name, shown.desired(), last.writer(), shown.live()));
  }

  /** How many of a field's recent edits were reverts. */
  public int reverts(Fingerprint object, Path path) {
    History last = recent(field(object, path));
    return last == null ? 0 : last.reverts();
  }

  /** Notes that a rival changed our field and that we put it back. */
  public Optional<Fight> repaired(
      Fingerprint object, Difference repair, String manager, @Nullable String rival, Masks masks) {
    Field field = field(object, repair.path());
    History last = recent(field);
    // We did not see the rival's edit itself. Whatever value it wrote, it counts as a revert of our
    // last repair.
    fields.put(
        field,
        new History(
            Fingerprint.ofTree(repair.desired()),
            requireNonNullElse(rival, Fight.UNKNOWN_WRITER),
            last == null ? 0 : last.reverts() + 1,
            clock.instant(),
            last == null ? Instant.MIN : last.reported()));
    return edited(object, repair, manager, masks);
  }

  /**
   * How long to delay these repairs. It is zero unless every one of their fields is being fought
   * over.
   */
  public Duration delay(Fingerprint object, List<Difference> repairs) {
    Instant due = Instant.MAX;
    for (Difference repair : repairs) {
      History last = recent(field(object, repair.path()));
      if (last == null || last.reverts() < REVERTS_IN_A_FIGHT) {
        return Duration.ZERO;
      }
      due = Collections.min(List.of(due, last.edited().plus(REPAIR_INTERVAL)));
    }
    Instant now = clock.instant();
    return repairs.isEmpty() || !due.isAfter(now) ? Duration.ZERO : Duration.between(now, due);
  }

  private @Nullable History recent(Field field) {
    History last = fields.getIfPresent(field);
    return last != null && last.edited().plus(RETENTION).isAfter(clock.instant()) ? last : null;
  }

  private static Field field(Fingerprint object, Path path) {
    return new Field(object, Fingerprint.ofText(path.toString()));
  }
}
