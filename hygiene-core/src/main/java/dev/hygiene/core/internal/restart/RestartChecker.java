package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.stored.BaselineNotes;
import dev.hygiene.core.internal.stored.EarlierFiles;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a workload's pods must restart because of their inputs. The baseline says what
 * the pods read at the last roll, and comparing with it is usually enough. Where it is not, the
 * containers' start times decide, from one list of the pods.
 *
 * <p>For example, the user pauses restarts and edits a ConfigMap at 10:00. The roll waits, and that
 * time is noted in the baseline. At 10:30 the user reverts the edit, so the ConfigMap matches the
 * baseline again. Now the pods are listed. A container that has started since 10:00 has read the
 * edit, so the baseline is marked as <em>mixed</em>, and the pods roll when the pause ends. If
 * there is no such container, the note is dropped and nothing rolls.
 */
public final class RestartChecker {
  private static final String MAY_NOT_LIST =
      "the operator may not list pods to see what they have read";
  private static final String OLD_PODS = "pods of an earlier template are left";

  /**
   * Whether this call may roll the pods. It is undecided until the roll policies have been asked.
   */
  public enum Permit {
    WAITS,
    UNDECIDED,
    GRANTED
  }

  /**
   * What a check knows besides the workload and its inputs.
   *
   * @param last how the previous call saw the workload
   * @param pods null until they have been listed
   * @param isOurs whether a field manager is this operator or one that it takes over from
   * @param beforeInputWrites whether the check comes before this pass writes the inputs, as it does
   *     in {@code recordBaseline}
   * @param showsStatus whether the copy has the workload's status
   * @param now in epoch seconds
   */
  public record Facts(
      LastSeenWorkload last,
      InputHistory history,
      @Nullable RunningPods pods,
      PodReplacement replacement,
      Permit permit,
      Predicate<String> isOurs,
      boolean beforeInputWrites,
      BooleanSupplier showsStatus,
      long now) {}

  private final RestartInputs inputs;
  private final Workload workload;
  private final Facts facts;
  private final PodEvidence evidence;
  private final InputChanges changes;
  private final BaselineNotes.@Nullable Wait wait;

  /** When each input began to differ from the baseline. */
  private final Map<String, WriteTime> since = new TreeMap<>();

  private RestartInputs.Assessment assessment;

  /** Whether a roll is needed only because the operator may not list pods. */
  private boolean forbidden;

  /** Whether the start times have shown that every container has read the present inputs. */
  private boolean allUpToDate;

  private RestartChecker(RestartInputs inputs, Workload workload, Facts facts) {
    this.inputs = inputs;
    this.workload = workload;
    this.facts = facts;
    this.evidence = new PodEvidence(inputs, workload, facts);
    this.wait = workload.notes().waiting();
    this.changes = new InputChanges(inputs, workload, facts, evidence);
    this.assessment =
        assess(workload.baseline(), workload.isAdoption() ? changes.beforeOurWrites() : Map.of());
    if (wait != null) {
      since.putAll(wait.since());
    }
  }

  /** Compares the inputs with what the pods have read. */
  public static RestartCheck check(RestartInputs inputs, Workload workload, Facts facts) {
    return new RestartChecker(inputs, workload, facts).check();
  }

  /**
   * Gives the baseline to store before an input is overwritten, as by the repair of a hand edit.
   * That write erases the only sign of the edit. So if a container has read it, its time is noted
   * as for a roll that waits, and the roll is not lost if the operator dies after the repair.
   *
   * @param inputs as they are stored before that write
   */
  public static RestartCheck beforeOverwriting(
      String name, RestartInputs inputs, Workload workload, Facts facts) {
    return new RestartChecker(inputs, workload, facts).beforeOverwriting(name);
  }

  private RestartCheck beforeOverwriting(String name) {
    String baseline = workload.annotation();
    if (assessment.changed().contains(name) && !since.containsKey(name)) {
      String noted = check().baseline();
      WriteTime edited = since.get(name);
      if (edited != null && requiresRoll(evidence.startsIn(name, RunningPods.Span.since(edited)))) {
        baseline = noted;
      }
    }
    return new RestartCheck(List.of(), baseline, null, false, null, 0, evidence.need());
  }

  private RestartCheck check() {
    long lastConfigWrite = Math.max(facts.last().lastConfigWrite(), facts.history().lastNumber());
    if (workload.template() == null) {
      return new RestartCheck(
          assessment.reasons(),
          assessment.baselineUntilRoll(),
          null,
          false,
          null,
          lastConfigWrite,
          null);
    }
    boolean rolledBack =
        !workload.isAdoption() && (workload.wasRolledBack() || workload.hasOtherHash());
    if (workload.isAdoption()) {
      checkAdoption();
    } else if (rolledBack) {
      checkRollback();
    } else if (!assessment.changed().isEmpty()) {
      checkNewObjects();
    }
    if (!allUpToDate) {
      checkRevertedEdits();
    }
    boolean carriesHash = facts.replacement() != PodReplacement.NO_HASH;
    if (facts.permit() == Permit.GRANTED || !carriesHash) {
      checkAfterWait();
    }
    return conclude(rolledBack, carriesHash, lastConfigWrite);
  }

  private RestartCheck conclude(boolean rolledBack, boolean carriesHash, long lastConfigWrite) {
    List<String> reasons = new ArrayList<>(assessment.reasons());
    boolean due = carriesHash && !reasons.isEmpty();
    boolean oldPods = !due && hasOldPods();
    if (oldPods) {
      reasons.add(OLD_PODS);
    } else if (forbidden) {
      reasons.add(MAY_NOT_LIST);
    }
    BaselineNotes last = workload.notes();
    BaselineNotes.Streak streak = due ? streak() : last.streak();
    boolean foreignHash = rolledBack || workload.otherWritersOfHash().findAny().isPresent();
    BaselineNotes.Wait kept = assessment.reasons().isEmpty() && since.isEmpty() ? null : wait;
    BaselineNotes notes =
        new BaselineNotes(
            foreignHash ? requireNonNullElse(workload.hash(), "") : last.hash(),
            facts.permit() == Permit.WAITS || !carriesHash ? waitNote() : kept,
            last.streak(),
            last.oldPods() && (due || oldPods));
    RollBackoff backoff =
        due && streak != null
            ? RollBackoff.on(
                streak, last.streak(), assessment.changed(), changes::keysWrittenByOtherPrograms)
            : null;
    RestartCheck.Roll roll = roll(carriesHash, due, streak);
    boolean needsStatus =
        (due || forbidden || facts.replacement() == PodReplacement.ON_DELETE)
            && facts.permit() != Permit.WAITS
            && !facts.showsStatus().getAsBoolean();
    return new RestartCheck(
        reasons,
        notes.addTo(assessment.baselineUntilRoll()),
        roll,
        due,
        backoff,
        lastConfigWrite,
        needsStatus ? RestartCheck.Need.STATUS : evidence.need());
  }

  /** A workload without a baseline may have pods that are older than the last edit of an input. */
  private void checkAdoption() {
    Set<String> outdated = new HashSet<>();
    for (String name : inputs.sources().keySet()) {
      DataWriters all = evidence.writersOf(name);
      DataWriters writers = all == null ? null : all.only(this::timesADataChange);
      if (writers != null
          && writers.last() > WriteTime.secondOf(workload.copy().creationTimestamp())) {
        PodEvidence.Answer answer = evidence.startsIn(name, PodEvidence.before(writers));
        // If pods cannot be listed, assume that a later write to the template has rolled them.
        if ((answer != PodEvidence.Answer.FORBIDDEN
                || writers.last() > workload.templateWrittenBy())
            && requiresRoll(answer)) {
          outdated.add(name);
        }
      } else if (writers == null
          && useOf(requireNonNull(inputs.sources().get(name))) != null
          && evidence.startsIn(name, RunningPods.Span.until(Long.MAX_VALUE))
              == PodEvidence.Answer.SOME_STARTED) {
        // The pods refer to an object that does not exist yet, so no running pod has read it.
        outdated.add(name);
      }
    }
    correct(Set.of(), outdated);
  }

  /**
   * Whether the entry's timestamp is evidence that the data changed then. Another manager's always
   * is. Our own counts only before this pass has written the inputs, and only if the entry owns no
   * labels or annotations, whose frequent updates move the timestamp too.
   */
  private boolean timesADataChange(ManagedEntry entry) {
    return !facts.isOurs().test(entry.manager())
        || (facts.beforeInputWrites()
            && Stream.of("labels", "annotations")
                .noneMatch(map -> entry.owns(Path.of("metadata", map))));
  }

  /**
   * {@code kubectl rollout undo} restores an old template. Its pods may be survivors that read old
   * inputs, or new ones that read the present inputs.
   */
  private void checkRollback() {
    long applied = WriteTime.secondOf(workload.appliedAt());
    PodEvidence.Answer answer =
        evidence.startsInAny(
            inputs.names(),
            name ->
                inputs.sources().containsKey(name)
                    ? before(name, applied)
                    : RunningPods.Span.until(Long.MAX_VALUE));
    if (answer == PodEvidence.Answer.NONE_STARTED && inputs.lacking().isEmpty()) {
      markAllUpToDate();
    } else if (requiresRoll(answer) || workload.wasRolledBack()) {
      assessment = inputs.mixed(assessment);
    }
  }

  /**
   * Handles two changes that the digests cannot judge. No pod can have started while a required
   * input was missing, and a recreated Secret has a new uid, so its digest cannot be compared with
   * the stored one. Both roll the pods only if a container is older than the object's present
   * value.
   */
  private void checkNewObjects() {
    Set<String> known = inputs.sourcesIn(workload.baseline());
    Set<String> read = new HashSet<>();
    for (String name : assessment.changed()) {
      Source source = inputs.sources().get(name);
      if (source == null || since.containsKey(name) || inputs.lacking().containsKey(name)) {
        continue;
      }
      References.Use use = useOf(source);
      boolean arrived = !known.contains(name) && use != null && use.required();
      if (arrived || inputs.hasUnknownKey(name, workload.baseline())) {
        PodEvidence.Answer answer = evidence.startsIn(name, evidence.beforePresentValue(name));
        if (answer == PodEvidence.Answer.NONE_STARTED || (arrived && hasNeverRun(answer))) {
          read.add(name);
        } else {
          forbidden |= answer == PodEvidence.Answer.FORBIDDEN;
        }
      }
    }
    correct(read, Set.of());
  }

  /**
   * Whether the missing input has kept all pods from starting. Only for a template with a restart
   * hash do we know that the input was missing from the start.
   */
  private boolean hasNeverRun(PodEvidence.Answer answer) {
    return workload.hash() != null
        && (answer == PodEvidence.Answer.NO_PODS
            || (answer == PodEvidence.Answer.FORBIDDEN && !workload.hasReadyPods()));
  }

  private References.@Nullable Use useOf(Source source) {
    return References.of(workload.tree())
        .get(new References.Reference(source.kind(), source.name()));
  }

  /**
   * Handles inputs that match the baseline but were different for a while, as the note of a waiting
   * roll or one of our own writes shows. A container that started meanwhile has read the other
   * value.
   */
  private void checkRevertedEdits() {
    for (String name : inputs.sourcesIn(workload.baseline())) {
      if (!assessment.changed().contains(name)) {
        changes
            .timesOfOtherValues(name)
            .forEach(time -> since.merge(name, time, WriteTime::earliest));
      }
    }
    for (String name : List.copyOf(since.keySet())) {
      if (!assessment.changed().contains(name) && !inputs.lacking().containsKey(name)) {
        RunningPods.Span span = RunningPods.Span.since(requireNonNull(since.remove(name)));
        PodEvidence.Answer answer =
            assessment.mixed() ? PodEvidence.Answer.SOME_STARTED : evidence.startsIn(name, span);
        if (requiresRoll(answer)
            || (answer == PodEvidence.Answer.NO_PODS && mayHaveStartedPods(span.from()))) {
          assessment = inputs.mixed(assessment);
        }
      }
    }
  }

  /**
   * Whether the workload shows that pods may have started, by more replicas or another template.
   * This is the fallback where no pod is found, as for a custom kind whose pods lack its labels.
   */
  private boolean mayHaveStartedPods(WriteTime from) {
    if (wait != null) {
      return workload.replicas() > wait.replicas()
          || !workload.digestOfTemplate().equals(wait.template());
    }
    LastSeenWorkload last = facts.last();
    return workload.replicas() > last.replicas()
        || (workload.copy().version() != last.version()
            && workload.othersWroteTemplateSince(from.second()));
  }

  /**
   * Cancels a roll that has waited if every container has restarted since the last change anyway.
   */
  private void checkAfterWait() {
    if (wait != null
        && !assessment.reasons().isEmpty()
        && wait.inputs().equals(digestOfInputs())
        && inputs.lacking().isEmpty()) {
      Set<String> names =
          Stream.concat(
                  assessment.changed().stream(),
                  assessment.mixed() ? inputs.names().stream() : Stream.empty())
              .collect(toSet());
      if (!names.isEmpty()
          && evidence.startsInAny(names, name -> before(name, wait.at()))
              == PodEvidence.Answer.NONE_STARTED) {
        markAllUpToDate();
      }
    }
  }

  /**
   * The span in which a container may have read an older value of the input. It ends at the input's
   * last write or at {@code seen}, a second at which it had its present value, whichever is later.
   */
  private RunningPods.Span before(String name, long seen) {
    long written =
        inputs.sources().containsKey(name) ? evidence.beforePresentValue(name).until().second() : 0;
    return RunningPods.Span.until(Math.max(seen, written));
  }

  /**
   * Whether pods of an earlier template are left, in a workload whose controller will not replace
   * them.
   */
  private boolean hasOldPods() {
    if (facts.replacement() == PodReplacement.ON_DELETE) {
      return RolloutStatus.hasOldPods(workload.copy());
    }
    if (!workload.notes().oldPods() || workload.replicas() == 0) {
      return false;
    }
    RunningPods pods = evidence.pods();
    return pods.pods().isEmpty() || pods.anyWithout(workload.hash());
  }

  /**
   * The note to store while the roll waits; null if none is needed. An input that lacks a required
   * key gets no time in it, since no pod can start with that input.
   */
  private BaselineNotes.@Nullable Wait waitNote() {
    for (String name : assessment.changed()) {
      if (!inputs.lacking().containsKey(name)) {
        since.computeIfAbsent(name, changes::changedSince);
      }
    }
    if (since.isEmpty() && !assessment.mixed()) {
      return null;
    }
    String digest = digestOfInputs();
    long at = wait != null && wait.inputs().equals(digest) ? wait.at() : lastChange();
    return wait == null
        ? new BaselineNotes.Wait(
            since,
            digest,
            at,
            workload.digestOfTemplate(),
            workload.replicas(),
            workload.copy().generation())
        : new BaselineNotes.Wait(
            since, digest, at, wait.template(), wait.replicas(), wait.generation());
  }

  /**
   * A second by which all changed inputs were stored. Removing a key leaves no timestamp, and the
   * operator's clock may be behind the server's, so this takes the later of the two sources.
   */
  private long lastChange() {
    return assessment.changed().stream()
        .map(evidence::writersOf)
        .filter(Objects::nonNull)
        .mapToLong(DataWriters::last)
        .reduce(facts.now(), Math::max);
  }

  /**
   * The count of rolls for others' edits, including this roll; null if our own change has caused
   * it.
   */
  private BaselineNotes.@Nullable Streak streak() {
    boolean byOthers = assessment.changed().stream().allMatch(changes::isChangedByOthers);
    long changedAt =
        wait == null
            ? facts.now()
            : since.values().stream().mapToLong(WriteTime::second).reduce(wait.at(), Math::min);
    return byOthers && (assessment.mixed() || !assessment.changed().isEmpty())
        ? RollBackoff.extend(
            workload.notes().streak(), assessment.changed(), changedAt, facts.now())
        : null;
  }

  private RestartCheck.Roll roll(
      boolean carriesHash, boolean due, BaselineNotes.@Nullable Streak streak) {
    String stored = workload.hash();
    boolean never = facts.replacement() == PodReplacement.NEVER;
    String hash = carriesHash ? inputs.valueAfter(stored, never || (due && mustBeUnique())) : null;
    // After a rollback to a template without a hash, managedFields show no owner of the hash. Only
    // a note of the expected hash can reveal such a rollback.
    boolean noted = stored == null || workload.notes().hash() != null;
    return new RestartCheck.Roll(
        hash,
        requireNonNull(
            new BaselineNotes(noted ? hash : null, null, streak, never)
                .addTo(inputs.annotation())));
  }

  /**
   * Whether the hash's counter must rise, so that the new template differs from all earlier ones. A
   * controller keeps the pods of an earlier template that becomes current again, and those may have
   * read other inputs than their hash says. That can happen after a wait, and when an edit is
   * reverted in the middle of its roll.
   */
  private boolean mustBeUnique() {
    if (assessment.mixed()
        || wait != null
        || requireNonNullElse(workload.hash(), "").startsWith(inputs.value())) {
      return true;
    }
    if (facts.permit() == Permit.WAITS || !RolloutStatus.hasOldPods(workload.copy())) {
      return false;
    }
    WriteTime from =
        inputs.sources().keySet().stream()
            .flatMap(changes::timesOfOtherValues)
            .reduce(
                new WriteTime(WriteTime.secondOf(workload.appliedAt()), 0), WriteTime::earliest);
    RunningPods pods = evidence.pods();
    return pods.forbidden()
        || pods.anyStartedIn(
            RunningPods.Span.since(from), null, inputs.valueAfter(workload.hash(), false));
  }

  /**
   * Whether the answer requires a roll. Not being allowed to list pods does, and is then added to
   * the reasons.
   */
  private boolean requiresRoll(PodEvidence.Answer answer) {
    forbidden |= answer == PodEvidence.Answer.FORBIDDEN;
    return answer == PodEvidence.Answer.FORBIDDEN || answer == PodEvidence.Answer.SOME_STARTED;
  }

  private void markAllUpToDate() {
    allUpToDate = true;
    assessment = inputs.upToDate();
    since.clear();
    forbidden = false;
  }

  private void correct(Set<String> read, Set<String> outdated) {
    if (!read.isEmpty() || !outdated.isEmpty()) {
      assessment =
          assess(
              inputs.corrected(requireNonNull(assessment.baselineUntilRoll()), read, outdated),
              Map.of());
    }
  }

  private RestartInputs.Assessment assess(
      @Nullable String baseline, Map<String, EarlierFiles> earlier) {
    return inputs.assess(
        baseline,
        workload.hash(),
        inputs.annotation().equals(baseline) ? Map.of() : PodTemplates.retiredKeys(workload.tree()),
        earlier);
  }

  private String digestOfInputs() {
    return Encoding.hex(inputs.value(), 8);
  }
}
