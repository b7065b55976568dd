package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.PlayedStatus.Stage;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Stands in for controllers and kubelets, by writing the {@linkplain PlayedStatus status} that they
 * would. It creates a StatefulSet's {@linkplain PlayedClaims claims}, but no pods.
 *
 * <p>Real pods take time to start, and an operator's faults show in that time. So a changed object
 * is only noted at first, and gets its status when the operator has come to rest. For example, an
 * operator changes a Deployment, and deletes the ConfigMap of the old pods right away. The roll has
 * then not finished, on a fast machine or on a slow one.
 */
final class ReadinessSimulator {
  static final String FIELD_MANAGER = "scenario-controllers";

  /** How long a status waits for an operator that does not rest, such as one that polls for it. */
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(3);

  private final Rest rest;
  private final Journal journal;
  private final Set<Address.Target> changed = new LinkedHashSet<>();
  private final Set<Address> stuck = new HashSet<>();
  private final Map<Object, String> readyRevisionByUid = new HashMap<>();
  private final Set<Long> versionsWritten = new HashSet<>();
  private Predicate<String> held = name -> false;
  private boolean makesAllReady;
  private int revisionsHandled;
  private long waitingSince;

  ReadinessSimulator(Rest rest, Journal journal) {
    this.rest = rest;
    this.journal = journal;
  }

  void makeAllReady() {
    makesAllReady = true;
    revisionsHandled = 0;
  }

  void hold(String pattern) {
    held = held.or(ObjectNames.matching(pattern));
  }

  /** Writes the statuses that have waited too long for the operator to rest. */
  void playOverdue() {
    if (hasWork() && System.nanoTime() - waitingSince > LONGEST_DELAY.toNanos()) {
      playChanged();
    }
  }

  private void noteChanges() {
    for (Revision revision : journal.since(revisionsHandled)) {
      revisionsHandled++;
      if (PlayedStatus.isPlayed(revision.address())
          && revision.changesSpec()
          && (makesAllReady || stuck.contains(revision.address()) || held.test(revision.label()))) {
        waitingSince = changed.isEmpty() ? System.nanoTime() : waitingSince;
        changed.add(revision.target());
      }
    }
  }

  /** Whether an object is waiting for its status. */
  boolean hasWork() {
    noteChanges();
    return !changed.isEmpty();
  }

  /** Writes the status of each object that is waiting for one. */
  void playChanged() {
    Map<Address.Target, Map<String, Object>> objects = journal.objects();
    for (Address.Target target : changed) {
      Stage stage =
          stuck.contains(target.address())
              ? Stage.STUCK
              : held.test(ObjectNames.of(objects.get(target))) ? Stage.WORKING : Stage.READY;
      write(target, stage);
    }
    changed.clear();
  }

  /**
   * Takes the objects that match the pattern to a stage. A workload that is stuck stays so through
   * later changes, until it is made ready. Jobs that have ended are left alone.
   */
  void play(String pattern, Stage stage) {
    Predicate<String> wanted = ObjectNames.matching(pattern);
    Map<Address.Target, Map<String, Object>> objects = journal.objects();
    objects
        .entrySet()
        .removeIf(
            object ->
                !PlayedStatus.isPlayed(object.getKey().address())
                    || PlayedStatus.hasEnded(object.getValue()));
    List<String> names = objects.values().stream().map(ObjectNames::of).toList();
    if (names.stream().noneMatch(wanted)) {
      throw new IllegalArgumentException(
          "There is no %s whose status can be played; there are %s. With readyWorkloads(), a Job completes by itself unless hold() names it."
              .formatted(pattern, names));
    }
    noteChanges();
    objects.forEach(
        (target, object) -> {
          if (wanted.test(ObjectNames.of(object))) {
            write(target, stage);
            changed.remove(target);
            if (stage == Stage.STUCK && !"Job".equals(object.get("kind"))) {
              stuck.add(target.address());
            } else {
              stuck.remove(target.address());
            }
          }
        });
  }

  /** Whether the revision is one of the claims or status updates that this class made. */
  boolean wrote(Revision revision) {
    return versionsWritten.contains(revision.version());
  }

  private void write(Address.Target target, Stage stage) {
    while (true) {
      Map<String, Object> object = rest.find(target.path());
      if (object == null || PlayedStatus.hasEnded(object)) {
        return;
      }
      try {
        write(target, object, stage);
        return;
      } catch (KubernetesClientException e) {
        // The operator has changed or deleted the object since it was read.
        if (e.getCode() != 409 && e.getCode() != 404) {
          throw e;
        }
      }
    }
  }

  /** A refusal is ignored: the claim exists already, or a real controller would be refused too. */
  private void createIfMissing(Address.Target target, Map<String, Object> claim) {
    journal.follow(target);
    String path = target.collectionPath() + "?fieldManager=" + FIELD_MANAGER;
    String reply = rest.reply("POST", path, "application/json", Json.write(claim));
    versionsWritten.add(Revision.versionOf(Json.readObject(reply.strip())));
  }

  private void write(Address.Target target, Map<String, Object> object, Stage stage) {
    String uid = String.valueOf(Trees.get(object, "metadata", "uid"));
    PlayedClaims.of(target.address(), object).forEach(this::createIfMissing);
    PlayedStatus played = new PlayedStatus(object, stage, readyRevisionByUid.get(uid));
    object.put("status", played.of(target.address()));
    String path = target.path() + "/status?fieldManager=" + FIELD_MANAGER;
    long version = Revision.versionOf(rest.send("PUT", path, object));
    // A write that changes nothing returns the existing version, which the operator has produced.
    if (version != Revision.versionOf(object)) {
      versionsWritten.add(version);
    }
    if (stage == Stage.READY && !played.isHeldBySpec()) {
      readyRevisionByUid.put(uid, PlayedStatus.revisionOf(object));
    }
  }
}
