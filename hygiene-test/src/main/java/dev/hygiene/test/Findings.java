package dev.hygiene.test;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what happened in each step of a scenario from its journal and the operator's traffic. */
final class Findings {
  private static final Path TEMPLATE = Path.of("spec", "template");
  private static final Path STATUS = Path.of("status");
  private static final Path METADATA = Path.of("metadata");
  private static final Pattern UNDECLARED =
      Pattern.compile("unknown field \"([^\"]+)\"|\\.(\\S+): field not declared in schema");

  private final Rest rest;
  private final Repository repository;
  private final Predicate<Revision> isOperators;
  private final Set<Address> deleted = new HashSet<>();
  private final Set<String> alterations = new LinkedHashSet<>();
  private final Set<String> copiedStamps = new LinkedHashSet<>();

  Findings(Rest rest, Repository repository, Predicate<Revision> isOperators) {
    this.isOperators = isOperators;
    this.rest = rest;
    this.repository = repository;
  }

  /** What an earlier version of the operator did is not held against the next. */
  void forgive() {
    alterations.clear();
    copiedStamps.clear();
  }

  /** The activity of the next step. */
  Activity of(List<Traffic.Write> writes, List<Revision> revisions, List<String> failures) {
    List<Activity.Stored> changes = new ArrayList<>();
    List<Activity.Rollout> rollouts = new ArrayList<>();
    long generations = 0;
    for (Revision revision : revisions) {
      Map<String, Object> manifest = repository.manifest(revision.address());
      if (manifest == null) {
        findStamps(revision, Path.ROOT, revision.after());
      } else {
        generations += revision.generationsGained();
        findAlterations(revision, manifest, writes);
      }
      changesOf(revision)
          .forEach(change -> changes.add(new Activity.Stored(change, isOperators.test(revision))));
      rollout(revision).ifPresent(rollouts::add);
    }
    writes.stream()
        .filter(Findings::endsPod)
        .forEach(
            write ->
                rollouts.add(new Activity.Rollout("Pod/" + write.address().name(), "deleted")));
    List<Activity.Sent> sent =
        writes.stream().map(write -> new Activity.Sent(write.request(), describe(write))).toList();
    return new Activity(
        sent,
        changes,
        rollouts,
        generations,
        undeclaredFields(writes),
        alterations,
        copiedStamps,
        failures);
  }

  private static List<Activity.Change> changesOf(Revision revision) {
    if (revision.after() == null) {
      return List.of(new Activity.Change("", "deleted", revision.label(), ""));
    }
    String writer = revision.writer();
    return revision.before() == null
        ? List.of(new Activity.Change(writer, "created", revision.label(), ""))
        : revision.edits().stream().map(edit -> changeOf(writer, revision, edit)).toList();
  }

  private static Activity.Change changeOf(String writer, Revision revision, Difference edit) {
    return new Activity.Change(
        writer,
        edit.kind().name().toLowerCase(Locale.ROOT),
        revision.label(),
        edit.path().toString());
  }

  private static String describe(Traffic.Write write) {
    String part = write.target().part();
    // Each Event has a name of its own, which would hide how many there are.
    return write.request().method()
        + " "
        + (write.isEvent() ? write.address().named("") : write.address())
        + (part.isEmpty() ? "" : "/" + part)
        + (write.succeeded()
            ? ""
            : write.code() == 0 ? ", unanswered" : ", refused with " + write.code());
  }

  private Optional<Activity.Rollout> rollout(Revision revision) {
    if (revision.after() == null) {
      deleted.add(revision.address());
    }
    if (Trees.get(revision.after(), "spec", "template", "spec", "containers") == null) {
      return Optional.empty();
    }
    if (deleted.remove(revision.address())) {
      return Optional.of(new Activity.Rollout(revision.label(), "deleted and created again"));
    }
    // A template in the user's own custom resource starts no pod.
    if (revision.address().isCustom() && repository.manifest(revision.address()) != null) {
      return Optional.empty();
    }
    List<Path> paths =
        revision.edits().stream().map(Difference::path).filter(TEMPLATE::covers).toList();
    return paths.isEmpty()
        ? Optional.empty()
        : Optional.of(new Activity.Rollout(revision.label(), Text.list(paths, ", ")));
  }

  private static boolean endsPod(Traffic.Write write) {
    return write.succeeded()
        && write.address().group().isEmpty()
        && write.address().plural().equals("pods")
        && (write.request().method().equals("DELETE") || write.target().part().equals("eviction"));
  }

  private void findAlterations(
      Revision revision, Map<String, Object> manifest, List<Traffic.Write> writes) {
    List<Traffic.Write> reaching =
        writes.stream()
            .filter(write -> write.succeeded() && write.address().equals(revision.address()))
            .filter(write -> !write.target().part().equals("status"))
            .toList();
    if (reaching.isEmpty() || repository.wrote(revision)) {
      return;
    }
    if (revision.after() == null
        && reaching.stream().anyMatch(write -> write.request().method().equals("DELETE"))) {
      alterations.add("the operator deleted " + revision.label());
    }
    for (Difference edit : revision.edits()) {
      Path path = edit.path();
      // Status is the operator's, and so is any finalizer, label or annotation that it adds.
      boolean users =
          METADATA.covers(path)
              ? edit.live() != null && path.valueIn(manifest) != null
              : !STATUS.covers(path);
      if (users) {
        alterations.add(changeOf(revision.writer(), revision, edit).toString());
      }
    }
  }

  private void findStamps(Revision child, Path path, @Nullable Object value) {
    Trees.map(value)
        .forEach(
            (key, inner) -> {
              if (repository.isStamp(key, inner)
                  && !inner.equals(path.field(key).valueIn(child.before()))) {
                copiedStamps.add(child.label() + " " + path.field(key));
              }
              findStamps(child, path.field(key), inner);
            });
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      findStamps(child, path.child(new Step.Index(i)), items.get(i));
    }
  }

  // The server drops an undeclared field with at most a warning, and fabric8 discards the body of
  // the 500 that an apply gets. A strict dry run of the same request names the field either way.
  private Set<String> undeclaredFields(List<Traffic.Write> writes) {
    Map<Address.Target, Traffic.Write> latest = new LinkedHashMap<>();
    writes.stream()
        .filter(write -> Set.of("PUT", "PATCH").contains(write.request().method()))
        .filter(write -> write.address().isCustom() && !write.request().body().isEmpty())
        .forEach(write -> latest.put(write.target(), write));
    Set<String> fields = new LinkedHashSet<>();
    for (Traffic.Write write : latest.values()) {
      String part = write.target().part();
      String path =
          write.target().path()
              + (part.isEmpty() ? "" : "/" + part)
              + "?dryRun=All&fieldValidation=Strict&fieldManager=probe";
      String reply =
          rest.reply(write.request().method(), path, write.contentType(), write.request().body());
      Object status = Json.readObject(reply.strip());
      if ("Status".equals(Trees.get(status, "kind"))) {
        UNDECLARED
            .matcher(String.valueOf(Trees.get(status, "message")))
            .results()
            .map(match -> requireNonNullElse(match.group(1), match.group(2)))
            .forEach(field -> fields.add(write.address() + " ." + field));
      }
    }
    return fields;
  }
}
