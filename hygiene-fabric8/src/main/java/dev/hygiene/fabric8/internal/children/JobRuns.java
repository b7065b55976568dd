package dev.hygiene.fabric8.internal.children;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.JobRun;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.send.Confirmation.Objection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Prevents a Job from being created again after it has run and {@code ttlSecondsAfterFinished} has
 * deleted it. Each run is remembered in memory, and in a record on the owner that survives a
 * restart.
 */
final class JobRuns {
  private final ChildrenRequest request;
  private final OwnerRecords records;
  private final OwnerCheck owner;
  private final OwnerRecord record;
  private final Map<String, JobRun> runs;

  /**
   * The awaited Jobs that this pass has found gone with an unknown end, with the digest of what
   * they ran.
   */
  private final Map<String, String> endedUnseen = new HashMap<>();

  JobRuns(ChildrenRequest request, OwnerRecords records, OwnerCheck owner) {
    this.request = request;
    this.records = records;
    this.owner = owner;
    this.record = request.set().jobRecord;
    this.runs = request.set().jobs;
  }

  static String nameOf(ObjectRef job) {
    return job.namespace() + "/" + job.name();
  }

  /**
   * Why a missing Job must not be created; null if it is to run.
   *
   * @param inputs see {@link Workloads#digestOfInputs}
   * @param awaited whether anything comes after it. Only a run that was seen to complete can open
   *     that gate, so one whose end is unknown is repeated once
   */
  @Nullable Objection beforeCreation(Child job, String inputs, boolean awaited) {
    String name = nameOf(job.ref());
    String desired = digestOf(job, inputs);
    JobRun run = runAfterDeletion(name);
    if (run == null || !run.hasExpired(desired, request.now())) {
      // Running a Job cannot be undone, so read the owner's latest record from the server first.
      if (owner.confirm() != null) {
        return owner.objection();
      }
      JobRun recorded = JobRun.in(records.ownItems(record, owner.confirmed())).get(name);
      if (recorded != null
          && recorded.isOf(desired)
          && (run == null || !run.isOf(desired) || recorded.state() != JobRun.State.RUNNING)) {
        runs.put(name, recorded);
        run = runAfterDeletion(name);
      }
    }
    if (run == null || !run.hasExpired(desired, request.now())) {
      return null;
    }
    if (run.state() == JobRun.State.RUNNING && awaited) {
      endedUnseen.put(name, desired);
      if (!desired.equals(request.set().repeatedJobs.get(name))) {
        return null;
      }
    } else if (run.state() == JobRun.State.RUNNING) {
      request.warn(
          job
              + " was gone before it was seen to end, and is taken to have outlived its time to live. To run it again, change it or leave it out of the list once.");
    }
    String how = run.state() == JobRun.State.FAILED ? "failed" : "run";
    return new Objection(Outcome.UNCHANGED, "it has " + how + " and outlived its time to live");
  }

  /** The verdict on a Job that {@link #beforeCreation} has kept from running again. */
  Verdict verdictOfExpired(Child job) {
    if (endedUnseen.containsKey(nameOf(job.ref()))) {
      return Verdict.State.STUCK.of(
          job,
          "is always deleted before its end is seen. Watch Jobs, or raise its ttlSecondsAfterFinished.");
    }
    JobRun run = runs.get(nameOf(job.ref()));
    return run != null && run.state() == JobRun.State.FAILED
        ? Verdict.State.STUCK.of(
            job, "has failed, and has outlived its time to live. It runs again when it is changed.")
        : Verdict.READY;
  }

  /** Notes a Job that is stored as desired. */
  void seen(Child job, String inputs, ApplyResult<HasMetadata> result) {
    String name = nameOf(job.ref());
    request.known().deletedJobs.remove(name);
    Optional.ofNullable(endedUnseen.get(name))
        .ifPresent(ran -> request.set().repeatedJobs.put(name, ran));
    HasMetadata whole =
        result.outcome() == Outcome.UNCHANGED
            ? request
                .writer()
                .latest(result.resource(), Lookup.Need.WHOLE)
                .orElse(result.resource())
            : result.resource();
    JobRun run = JobRun.of(name, digestOf(job, inputs), request.copyOf(whole), request.now());
    JobRun last =
        runs.containsKey(name) ? runs.get(name) : JobRun.in(records.items(record)).get(name);
    // A cache may still show as running a Job that is known to have ended.
    boolean lagging =
        run != null
            && last != null
            && result.outcome() != Outcome.CREATED
            && run.state() == JobRun.State.RUNNING
            && last.state() != JobRun.State.RUNNING
            && last.isOf(run.desired());
    runs.compute(name, (unused, old) -> lagging ? last : run);
  }

  /** Brings the owner's record up to date, and drops the Jobs that are no longer listed. */
  void store() {
    Set<String> items = records.items(record);
    if (items.isEmpty() && runs.isEmpty()) {
      return;
    }
    Map<String, JobRun> recorded = JobRun.in(items);
    Map<String, JobRun> wanted = new HashMap<>(recorded);
    runs.values().stream()
        .filter(run -> run.differsFrom(recorded.get(run.job())))
        .forEach(run -> wanted.put(run.job(), run));
    Set<String> listed =
        request.listed().stream()
            .map(Child::ref)
            .filter(ref -> KindRules.runsOnce(ref.apiKind()))
            .map(JobRuns::nameOf)
            .collect(toSet());
    if (!listed.containsAll(wanted.keySet()) && owner.confirm() == null) {
      wanted.keySet().retainAll(listed);
      runs.keySet().retainAll(listed);
      request.set().repeatedJobs.keySet().retainAll(listed);
    }
    records.update(record, wanted.values().stream().map(String::valueOf).collect(toSet()));
  }

  /**
   * The remembered run, updated from the Job's deletion event. If no pass saw the Job end, only
   * that event tells whether it had finished or was deleted while running.
   */
  private @Nullable JobRun runAfterDeletion(String name) {
    JobRun run = runs.get(name);
    HasMetadata copy = run == null ? null : request.known().deletedJobs.remove(name);
    if (run != null && copy != null && run.state() == JobRun.State.RUNNING) {
      JobRun last = JobRun.of(name, run.desired(), request.copyOf(copy), request.now());
      runs.put(name, last == null || last.state() == JobRun.State.RUNNING ? run.aborted() : last);
    }
    return runs.get(name);
  }

  /**
   * The digest includes the owner's uid, so that a record which is copied to another owner does not
   * keep that owner's Jobs from running.
   */
  private String digestOf(Child job, String inputs) {
    return job.desired().digestOfSpec(request.target().uid()) + inputs;
  }
}
