package dev.hygiene.test;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link Activity} of each step from the operator's requests ({@link Traffic}) and the
 * changes that the server stored ({@link Journal}).
 *
 * <p>An object that has a manifest is the user's, and is checked for alterations by the operator.
 * Any other is a child, and is checked for stamps copied from the user's objects. Both lists carry
 * over from step to step, because such faults mostly happen in the first reconcile.
 *
 * <p>For example, an operator copies Helm's chart label into a Deployment's pod template. That one
 * revision gives a change (the label was added), a copied stamp (the user's object had that key and
 * value) and a rollout (the path is under {@code spec.template}).
 */
final class ActivityAnalyzer {
  private static final Path STATUS = Path.of("status");
  private static final Path METADATA = Path.of("metadata");
  private static final Pattern UNDECLARED_FIELD_MESSAGE =
      Pattern.compile("unknown field \"([^\"]+)\"|\\.(\\S+): field not declared in schema");

  private final Rest rest;
  private final GitOpsRepository repository;
  private final ReadinessSimulator readiness;
  private final GarbageCollector collector;
  private final OutageDetector outageDetector;
  private final RolloutFinder rolloutFinder;
  private final Set<String> alterations = new LinkedHashSet<>();
  private final Set<String> copiedStamps = new LinkedHashSet<>();

  ActivityAnalyzer(
      Rest rest,
      GitOpsRepository repository,
      ReadinessSimulator readiness,
      GarbageCollector collector) {
    this.readiness = readiness;
    this.collector = collector;
    this.outageDetector = new OutageDetector(repository);
    this.rolloutFinder = new RolloutFinder(repository);
    this.rest = rest;
    this.repository = repository;
  }

  /**
   * Forgets the alterations and copied stamps so far, so that an upgraded operator is not blamed
   * for them.
   */
  void forgetEarlierFaults() {
    alterations.clear();
    copiedStamps.clear();
  }

  /** Notes that the operator is being started, after the change with this version. */
  void operatorStarts(long version) {
    rolloutFinder.operatorStarts(version);
  }

  /** Builds the activity of one step. Call it once for each step, in order. */
  Activity analyzeStep(
      List<Traffic.Write> writes, List<Revision> unordered, Supplier<List<String>> failures) {
    // Each kind has a watch of its own, so revisions arrive in order only within a kind.
    List<Revision> revisions =
        unordered.stream().sorted(Comparator.comparingLong(Revision::version)).toList();
    Predicate<Revision> isByOperator = revision -> isByOperator(revision, writes);
    List<Activity.StoredChange> changes = new ArrayList<>();
    long generations = 0;
    for (Revision revision : revisions) {
      Map<String, Object> manifest = repository.manifest(revision.address());
      if (manifest == null) {
        findCopiedStamps(revision, Path.ROOT, revision.after());
      } else {
        generations += revision.generationsGained();
        findAlterations(revision, manifest, writes);
      }
      boolean byOperator = isByOperator.test(revision);
      revision.changes().forEach(one -> changes.add(new Activity.StoredChange(one, byOperator)));
    }
    List<Activity.Outage> outages =
        outageDetector.outagesIn(revisions, isByOperator.or(collector::collected));
    List<Activity.SentWrite> sent =
        writes.stream()
            .map(write -> new Activity.SentWrite(write.request(), describe(write)))
            .toList();
    return new Activity(
        sent,
        changes,
        rolloutFinder.rolloutsIn(revisions, writes, outages, isByOperator),
        outages,
        generations,
        new Activity.Faults(
            List.copyOf(undeclaredFields(writes)),
            List.copyOf(alterations),
            List.copyOf(copiedStamps)),
        failures);
  }

  /** Whether the operator sent a write that can have made this change, and the kit did not. */
  private boolean isByOperator(Revision revision, List<Traffic.Write> writes) {
    return !repository.wrote(revision)
        && !readiness.wrote(revision)
        && writes.stream()
            .filter(write -> write.reached(revision.address()))
            .anyMatch(write -> write.request().method().equals("DELETE") == revision.deletes());
  }

  private static String describe(Traffic.Write write) {
    String subresource = write.target().subresource();
    // Each Event has a different name. Without the name, the report counts them all on one line.
    return write.request().method()
        + " "
        + (write.isEvent() ? write.address().named("") : write.address())
        + (subresource.isEmpty() ? "" : "/" + subresource)
        + (write.succeeded()
            ? ""
            : write.code() == 0 ? ", unanswered" : ", refused with " + write.code());
  }

  private void findAlterations(
      Revision revision, Map<String, Object> manifest, List<Traffic.Write> writes) {
    List<Traffic.Write> operatorWrites =
        writes.stream()
            .filter(write -> write.succeeded() && write.address().equals(revision.address()))
            .filter(write -> !write.target().subresource().equals("status"))
            .toList();
    if (operatorWrites.isEmpty() || repository.wrote(revision)) {
      return;
    }
    if (revision.deletes()
        && operatorWrites.stream().anyMatch(write -> write.request().method().equals("DELETE"))) {
      alterations.add("the operator deleted " + revision.label());
    }
    for (Difference edit : revision.edits()) {
      Path path = edit.path();
      // The operator may write status, and may add finalizers, labels and annotations. Changing
      // metadata counts only if the manifest sets that key.
      boolean belongsToUser =
          METADATA.covers(path)
              ? edit.live() != null && path.valueIn(manifest) != null
              : !STATUS.covers(path);
      if (belongsToUser) {
        alterations.add(revision.changeOf(revision.writer(), edit).toString());
      }
    }
  }

  private void findCopiedStamps(Revision child, Path path, @Nullable Object value) {
    Trees.map(value)
        .forEach(
            (key, inner) -> {
              if (repository.isStamp(key, inner)
                  && !inner.equals(path.field(key).valueIn(child.before()))) {
                copiedStamps.add(child.label() + " " + path.field(key));
              }
              findCopiedStamps(child, path.field(key), inner);
            });
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      findCopiedStamps(child, path.child(new Step.Index(i)), items.get(i));
    }
  }

  /**
   * The fields that the operator sent and the installed CRD does not declare.
   *
   * <p>On an update the server drops such a field with at most a warning. On an apply it answers
   * 500, and fabric8 discards the body of that reply. Repeating the request as a dry run with
   * strict field validation names the field in both cases.
   */
  private Set<String> undeclaredFields(List<Traffic.Write> writes) {
    Map<Address.Target, Traffic.Write> latest = new LinkedHashMap<>();
    writes.stream()
        .filter(write -> Set.of("PUT", "PATCH").contains(write.request().method()))
        .filter(write -> write.address().isCustom() && !write.request().body().isEmpty())
        .forEach(write -> latest.put(write.target(), write));
    Set<String> fields = new LinkedHashSet<>();
    for (Traffic.Write write : latest.values()) {
      String subresource = write.target().subresource();
      String path =
          write.target().path()
              + (subresource.isEmpty() ? "" : "/" + subresource)
              + "?dryRun=All&fieldValidation=Strict&fieldManager=probe";
      String reply =
          rest.reply(write.request().method(), path, write.contentType(), write.request().body());
      Object status = Json.readObject(reply.strip());
      if ("Status".equals(Trees.get(status, "kind"))) {
        UNDECLARED_FIELD_MESSAGE
            .matcher(String.valueOf(Trees.get(status, "message")))
            .results()
            .map(match -> requireNonNullElse(match.group(1), match.group(2)))
            .forEach(field -> fields.add(write.address() + " ." + field));
      }
    }
    return fields;
  }
}
