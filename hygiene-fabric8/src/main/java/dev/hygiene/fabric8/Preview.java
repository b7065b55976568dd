package dev.hygiene.fabric8;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.server.DryRunInterceptor;
import dev.hygiene.fabric8.internal.server.PreviewLog;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A summary of what an operator would do if it were not {@linkplain
 * HygieneBuilder#observeOnly(Preview) only observing}. Print it before you switch over. It shows
 * the latest pass for up to 100,000 objects, with masked values hidden, and is safe across threads.
 *
 * <p>When you first move an operator over, expect three kinds of change that alter none of your
 * values: fields that are "taken over" or "no longer ours", the {@code hygiene.dev/child-...}
 * labels, and the annotation {@code hygiene.dev/restart-inputs}. Stamps that a write would remove
 * are not listed.
 *
 * <p>A preview has these limits:
 *
 * <ul>
 *   <li>It shows only the next step. Whatever waits for an object to exist or become ready is not
 *       reached, so the status of a new resource may differ from the real one.
 *   <li>The server cannot validate an object that depends on another which does not exist yet, such
 *       as its namespace. It counts as created, with a warning.
 *   <li>A dry run cannot take a field from another manager before an edit that must remove it. The
 *       result of such an edit is predicted, and not validated.
 *   <li>A Java Operator SDK controller that has a finalizer and does not use this library never
 *       reconciles a new resource, because the finalizer is never stored.
 * </ul>
 */
public final class Preview {
  /** What a real run would do to an object. */
  public enum Action {
    /** It would stay as it is, though a restart may be pending. */
    NONE,
    /** It does not exist yet. */
    CREATE,
    /** It would be written, if only to take its fields over. */
    UPDATE,
    /** It would be deleted and, if the entry has changes, re-created with them. */
    DELETE
  }

  /**
   * All that would happen to one object.
   *
   * @param object its kind, namespace and name, as in {@code Deployment shop/web}
   * @param refusals the errors that a real run would get too
   */
  public record Entry(
      String object,
      Action action,
      List<Change> changes,
      RestartDecision restart,
      List<String> refusals) {
    /** Copies the lists. */
    public Entry {
      changes = List.copyOf(changes);
      refusals = List.copyOf(refusals);
    }

    /** A line for the object, and one for each change, restart and refusal. */
    @Override
    public String toString() {
      return Stream.of(
              changes,
              restart.reasons().isEmpty() ? List.of() : List.of(restart),
              refusals.stream().map(refusal -> "refused: " + refusal).toList())
          .flatMap(List::stream)
          .map(line -> "\n  " + line)
          .collect(joining("", object + ": " + action.name().toLowerCase(Locale.ROOT), ""));
    }
  }

  final PreviewLog log = new PreviewLog();

  /** Creates an empty preview. Several controllers may share it. */
  public Preview() {}

  /**
   * A client for the operator's other writes, which sends each as a dry run and lists it here. It
   * shares the given client's connection, so closing either closes both. It does not stop what
   * reaches a pod directly, through exec or a proxy.
   */
  public KubernetesClient dryRunning(KubernetesClient client) {
    return DryRunInterceptor.addTo(client, log::addRequest);
  }

  /** The objects for which there would be a write, a restart or a refusal, sorted. */
  public List<Entry> entries() {
    return log.objects().entrySet().stream()
        .map(object -> entry(object.getKey(), object.getValue()))
        .filter(
            entry ->
                entry.action() != Action.NONE
                    || !entry.restart().reasons().isEmpty()
                    || !entry.refusals().isEmpty())
        .sorted(Comparator.comparing(Entry::object))
        .toList();
  }

  /** The method and path of up to 1,000 different writes through {@link #dryRunning}, sorted. */
  public List<String> otherWrites() {
    return log.requests();
  }

  /** A line of totals, then the entries and the other writes. */
  @Override
  public String toString() {
    List<Entry> entries = entries();
    String totals =
        "Objects seen: %d. Would create: %d, update: %d, delete: %d, roll: %d."
            .formatted(
                log.objects().size(),
                count(entries, entry -> entry.action() == Action.CREATE),
                count(entries, entry -> entry.action() == Action.UPDATE),
                count(entries, entry -> entry.action() == Action.DELETE),
                count(entries, entry -> entry.restart().shouldRestart()));
    return Stream.of(
            List.of(totals),
            entries,
            otherWrites().stream().map(write -> "Outside the library: " + write).toList())
        .flatMap(List::stream)
        .map(String::valueOf)
        .collect(joining("\n"));
  }

  private static Entry entry(ObjectRef object, List<PreviewLog.Line> lines) {
    // Two calls may write the same field, as recordBaseline and apply do. The apply's line sorts
    // first, so its change is the one that is kept.
    Set<FieldPath> seen = new HashSet<>();
    List<Change> changes =
        lines.stream()
            .flatMap(line -> line.changes().stream())
            .filter(change -> seen.add(change.path()))
            .toList();
    Action action = changes.isEmpty() ? Action.NONE : Action.UPDATE;
    if (lines.stream().anyMatch(PreviewLog.Line::deletes)) {
      action = Action.DELETE;
    } else if (lines.stream().anyMatch(PreviewLog.Line::creates)) {
      action = Action.CREATE;
    }
    return new Entry(
        object.toString(),
        action,
        changes,
        lines.stream()
            .map(PreviewLog.Line::restart)
            .filter(restart -> !restart.reasons().isEmpty())
            .findFirst()
            .orElse(RestartDecision.NONE),
        lines.stream().map(PreviewLog.Line::refusal).filter(Objects::nonNull).toList());
  }

  private static long count(List<Entry> entries, Predicate<Entry> which) {
    return entries.stream().filter(which).count();
  }
}
