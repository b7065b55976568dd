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
 * Makes one {@link RestartCheck}. The baseline says what the pods read at the last roll, and mostly
 * that is enough. Where it is not, the pods are asked, once.
 *
 * <p>Say that the user pauses restarts and changes a ConfigMap at 10:00. The roll waits, and the
 * baseline notes that time. At 10:30 the user takes the edit back, so the ConfigMap matches the
 * baseline again. The pods are listed: a container that has started since 10:00 has read the edit,
 * and makes the baseline <em>mixed</em>, which rolls when the pause ends. If there is none, the
 * note is dropped and nothing rolls.
 */
public final class RestartChecker {
  private static final String MAY_NOT_LIST =
      "the operator may not list pods to see what they have read";
  private static final String OLD_PODS = "pods of an earlier template are left";

  /** Whether a roll that is due is made by this call. */
  public enum Permit {
    WAITS,
    UNDECIDED,
    GRANTED
  }

  /**
   * What a check is told besides the workload and its inputs.
   *
   * @param last how the previous call saw the workload
   * @param pods null until they have been listed
   * @param isOurs whether a field manager is this operator or one that it takes over from
   * @param untouched whether this operator has yet to write the inputs, as before it records a
   *     baseline
   * @param showsStatus whether the copy has the workload's status
   * @param now in seconds
   */
  public record Facts(
      LastSeenWorkload last,
      InputHistory history,
      @Nullable RunningPods pods,
      PodReplacement replacement,
      Permit permit,
      Predicate<String> isOurs,
      boolean untouched,
      BooleanSupplier showsStatus,
      long now) {}

  private final RestartInputs inputs;
  private final Workload workload;
  private final Facts facts;
  private final PodEvidence testimony;
  private final InputChanges changes;
  private final BaselineNotes.@Nullable Wait wait;

  /** When each input began to differ from the baseline. */
  private final Map<String, WriteTime> since = new TreeMap<>();

  private RestartInputs.Assessment found;
  private boolean forbidden;

  /** Whether the pods have shown that none has anything but the present inputs. */
  private boolean allRead;

  private RestartChecker(RestartInputs inputs, Workload workload, Facts facts) {
    this.inputs = inputs;
    this.workload = workload;
    this.facts = facts;
    this.testimony = new PodEvidence(inputs, workload, facts);
    this.wait = workload.notes().waiting();
    this.changes = new InputChanges(inputs, workload, facts, testimony);
    this.found =
        assess(workload.baseline(), workload.isAdoption() ? changes.beforeRewrites() : Map.of());
    if (wait != null) {
      since.putAll(wait.since());
    }
  }

  /** Compares the inputs with what the pods have read. */
  public static RestartCheck check(RestartInputs inputs, Workload workload, Facts facts) {
    return new RestartChecker(inputs, workload, facts).check();
  }

  private RestartCheck check() {
    long rewrite = Math.max(facts.last().rewrite(), facts.history().lastNumber());
    if (workload.template() == null) {
      return new RestartCheck(found.reasons(), found.unrolled(), null, false, null, rewrite, null);
    }
    boolean rolledBack =
        !workload.isAdoption() && (workload.wasRolledBack() || workload.hasOtherHash());
    if (workload.isAdoption()) {
      askOfAdoption();
    } else if (rolledBack) {
      askOfRollback();
    } else if (!found.changed().isEmpty()) {
      askOfNewObjects();
    }
    if (!allRead) {
      askOfEditsTakenBack();
    }
    boolean carriesHash = facts.replacement() != PodReplacement.NO_HASH;
    if (facts.permit() == Permit.GRANTED || !carriesHash) {
      askAfterWait();
    }
    return conclude(rolledBack, carriesHash, rewrite);
  }

  private RestartCheck conclude(boolean rolledBack, boolean carriesHash, long rewrite) {
    List<String> reasons = new ArrayList<>(found.reasons());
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
    BaselineNotes.Wait kept = found.reasons().isEmpty() && since.isEmpty() ? null : wait;
    BaselineNotes notes =
        new BaselineNotes(
            foreignHash ? requireNonNullElse(workload.hash(), "") : last.hash(),
            facts.permit() == Permit.WAITS || !carriesHash ? waitNote() : kept,
            last.streak(),
            last.oldPods() && (due || oldPods));
    RollBackoff brake =
        due && streak != null
            ? RollBackoff.on(streak, last.streak(), found.changed(), changes::keysOfPrograms)
            : null;
    RestartCheck.Roll roll = roll(carriesHash, due, streak);
    boolean needsStatus =
        (due || forbidden || facts.replacement() == PodReplacement.ON_DELETE)
            && facts.permit() != Permit.WAITS
            && !facts.showsStatus().getAsBoolean();
    return new RestartCheck(
        reasons,
        notes.addTo(found.unrolled()),
        roll,
        due,
        brake,
        rewrite,
        needsStatus ? RestartCheck.Need.STATUS : testimony.need());
  }

  /** Someone may have changed an input since the pods started, and no baseline shows it. */
  private void askOfAdoption() {
    Set<String> outdated = new HashSet<>();
    for (String name : inputs.sources().keySet()) {
      DataWriters all = testimony.writersOf(name);
      DataWriters writers = all == null ? null : all.only(this::tellsOfData);
      if (writers != null
          && writers.last() > WriteTime.secondOf(workload.copy().creationTimestamp())) {
        PodEvidence.Answer answer = testimony.ask(name, PodEvidence.before(writers));
        // Without the pods, a template that was written later is taken for the roll that followed.
        if ((answer != PodEvidence.Answer.FORBIDDEN
                || writers.last() > workload.templateWrittenBy())
            && callsForRoll(answer)) {
          outdated.add(name);
        }
      } else if (writers == null
          && useOf(requireNonNull(inputs.sources().get(name))) != null
          && testimony.ask(name, RunningPods.Span.until(Long.MAX_VALUE))
              == PodEvidence.Answer.SOME_STARTED) {
        // It is still to be created, so no running pod has read it.
        outdated.add(name);
      }
    }
    correct(Set.of(), outdated);
  }

  /**
   * An operator rewrites its own labels and annotations often, and rolls for its own data itself.
   */
  private boolean tellsOfData(ManagedEntry entry) {
    return !facts.isOurs().test(entry.manager())
        || (facts.untouched()
            && Stream.of("labels", "annotations")
                .noneMatch(map -> entry.owns(Path.of("metadata", map))));
  }

  /** A rollback brings back an old template, whose pods may be old or new. */
  private void askOfRollback() {
    long applied = WriteTime.secondOf(workload.appliedAt());
    PodEvidence.Answer answer =
        testimony.askAll(
            inputs.names(),
            name ->
                inputs.sources().containsKey(name)
                    ? before(name, applied)
                    : RunningPods.Span.until(Long.MAX_VALUE));
    if (answer == PodEvidence.Answer.NONE_STARTED && inputs.lacking().isEmpty()) {
      acceptAll();
    } else if (callsForRoll(answer) || workload.wasRolledBack()) {
      found = inputs.mixed(found);
    }
  }

  /**
   * No pod can have started before a required input first came, and a Secret that was created again
   * cannot be compared. So both roll only pods that are older than the object's present value.
   */
  private void askOfNewObjects() {
    Set<String> known = inputs.sourcesIn(workload.baseline());
    Set<String> read = new HashSet<>();
    for (String name : found.changed()) {
      Source source = inputs.sources().get(name);
      if (source == null || since.containsKey(name) || inputs.lacking().containsKey(name)) {
        continue;
      }
      References.Use use = useOf(source);
      boolean arrived = !known.contains(name) && use != null && use.required();
      if (arrived || inputs.isIncomparable(name, workload.baseline())) {
        PodEvidence.Answer answer = testimony.ask(name, testimony.beforePresentValue(name));
        if (answer == PodEvidence.Answer.NONE_STARTED || (arrived && hasNeverRun(answer))) {
          read.add(name);
        } else {
          forbidden |= answer == PodEvidence.Answer.FORBIDDEN;
        }
      }
    }
    correct(read, Set.of());
  }

  /** Only a template that has a hash is known to have lacked its input from the start. */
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
   * An input is as the baseline has it, and was different for a while: by a wait's note, or before
   * a write of ours.
   */
  private void askOfEditsTakenBack() {
    for (String name : inputs.sourcesIn(workload.baseline())) {
      if (!found.changed().contains(name)) {
        changes.departures(name).forEach(moment -> since.merge(name, moment, WriteTime::earliest));
      }
    }
    for (String name : List.copyOf(since.keySet())) {
      if (!found.changed().contains(name) && !inputs.lacking().containsKey(name)) {
        RunningPods.Span span = RunningPods.Span.since(requireNonNull(since.remove(name)));
        PodEvidence.Answer answer =
            found.mixed() ? PodEvidence.Answer.SOME_STARTED : testimony.ask(name, span);
        if (callsForRoll(answer)
            || (answer == PodEvidence.Answer.NO_PODS && showsStart(span.from()))) {
          found = inputs.mixed(found);
        }
      }
    }
  }

  /**
   * Where no pod is found, as for a kind whose pods lack its labels, the workload itself may show a
   * start.
   */
  private boolean showsStart(WriteTime from) {
    if (wait != null) {
      return workload.replicas() > wait.replicas()
          || !workload.digestOfTemplate().equals(wait.template());
    }
    LastSeenWorkload last = facts.last();
    return workload.replicas() > last.replicas()
        || (workload.copy().version() != last.version()
            && workload.othersWroteTemplateSince(from.second()));
  }

  /** While the roll waited, every pod may have been replaced anyway. */
  private void askAfterWait() {
    if (wait != null
        && !found.reasons().isEmpty()
        && wait.inputs().equals(digestOfInputs())
        && inputs.lacking().isEmpty()) {
      Set<String> names =
          Stream.concat(
                  found.changed().stream(),
                  found.mixed() ? inputs.names().stream() : Stream.empty())
              .collect(toSet());
      if (!names.isEmpty()
          && testimony.askAll(names, name -> before(name, wait.at()))
              == PodEvidence.Answer.NONE_STARTED) {
        acceptAll();
      }
    }
  }

  /**
   * The time until an input had its present value for good, which it was seen to have by this
   * second.
   */
  private RunningPods.Span before(String name, long seen) {
    long written =
        inputs.sources().containsKey(name)
            ? testimony.beforePresentValue(name).until().second()
            : 0;
    return RunningPods.Span.until(Math.max(seen, written));
  }

  /** Whether pods are left that a new template has not replaced, and never will. */
  private boolean hasOldPods() {
    if (facts.replacement() == PodReplacement.ON_DELETE) {
      return Readiness.hasOldPods(workload.copy());
    }
    if (!workload.notes().oldPods() || workload.replicas() == 0) {
      return false;
    }
    RunningPods pods = testimony.pods();
    return pods.pods().isEmpty() || pods.anyWithout(workload.hash());
  }

  /** No pod starts while a required key is missing, so that time needs no note. */
  private BaselineNotes.@Nullable Wait waitNote() {
    for (String name : found.changed()) {
      if (!inputs.lacking().containsKey(name)) {
        since.computeIfAbsent(name, changes::firstOf);
      }
    }
    if (since.isEmpty() && !found.mixed()) {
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

  /** A removed key leaves no time behind, and the operator's clock may be slow, so both count. */
  private long lastChange() {
    return found.changed().stream()
        .map(testimony::writersOf)
        .filter(Objects::nonNull)
        .mapToLong(DataWriters::last)
        .reduce(facts.now(), Math::max);
  }

  /** The streak after this roll; null if the operator has asked for the roll itself. */
  private BaselineNotes.@Nullable Streak streak() {
    boolean byOthers = found.changed().stream().allMatch(changes::isByOthers);
    long changedAt =
        wait == null
            ? facts.now()
            : since.values().stream().mapToLong(WriteTime::second).reduce(wait.at(), Math::min);
    return byOthers && (found.mixed() || !found.changed().isEmpty())
        ? RollBackoff.extend(workload.notes().streak(), found.changed(), changedAt, facts.now())
        : null;
  }

  private RestartCheck.Roll roll(
      boolean carriesHash, boolean due, BaselineNotes.@Nullable Streak streak) {
    String stored = workload.hash();
    boolean never = facts.replacement() == PodReplacement.NEVER;
    String hash = carriesHash ? inputs.valueAfter(stored, never || (due && mustBeUnique())) : null;
    // A rollback to a template without a hash leaves no owner of the hash that would show it.
    boolean noted = stored == null || workload.notes().hash() != null;
    return new RestartCheck.Roll(
        hash,
        requireNonNull(
            new BaselineNotes(noted ? hash : null, null, streak, never)
                .addTo(inputs.annotation())));
  }

  /**
   * Whether the new template must differ from all earlier ones, since pods of one of those may have
   * read other inputs than its hash says. That is so after a wait, and on the way back from a roll
   * that has not finished.
   */
  private boolean mustBeUnique() {
    if (found.mixed()
        || wait != null
        || requireNonNullElse(workload.hash(), "").startsWith(inputs.value())) {
      return true;
    }
    if (facts.permit() == Permit.WAITS || !Readiness.hasOldPods(workload.copy())) {
      return false;
    }
    WriteTime from =
        inputs.sources().keySet().stream()
            .flatMap(changes::departures)
            .reduce(
                new WriteTime(WriteTime.secondOf(workload.appliedAt()), 0), WriteTime::earliest);
    RunningPods pods = testimony.pods();
    return pods.forbidden()
        || pods.anyStartedIn(
            RunningPods.Span.since(from), null, inputs.valueAfter(workload.hash(), false));
  }

  /** Whether the answer calls for a roll. A refusal does, and is given as its reason. */
  private boolean callsForRoll(PodEvidence.Answer answer) {
    forbidden |= answer == PodEvidence.Answer.FORBIDDEN;
    return answer == PodEvidence.Answer.FORBIDDEN || answer == PodEvidence.Answer.SOME_STARTED;
  }

  private void acceptAll() {
    allRead = true;
    found = inputs.upToDate();
    since.clear();
    forbidden = false;
  }

  private void correct(Set<String> read, Set<String> outdated) {
    if (!read.isEmpty() || !outdated.isEmpty()) {
      found = assess(inputs.corrected(requireNonNull(found.unrolled()), read, outdated), Map.of());
    }
  }

  private RestartInputs.Assessment assess(
      @Nullable String baseline, Map<String, EarlierFiles> earlier) {
    return inputs.assess(
        baseline,
        workload.hash(),
        inputs.annotation().equals(baseline) ? Map.of() : PodTemplates.leftovers(workload.tree()),
        earlier);
  }

  private String digestOfInputs() {
    return Encoding.hex(inputs.value(), 8);
  }
}
