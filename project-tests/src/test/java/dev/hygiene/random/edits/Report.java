package dev.hygiene.random.edits;

import dev.hygiene.random.Json;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How the pairs ended, and each distinct fault with its shortest example. Thread-safe. */
public final class Report {
  private final Map<Trial.End, Integer> ends = new EnumMap<>(Trial.End.class);
  private final Map<String, Integer> counts = new TreeMap<>();
  private final Map<String, String> examples = new HashMap<>();
  private int handEdits;
  private int faultyPairs;

  Report() {}

  synchronized void add(Pair pair, @Nullable HandEdit handEdit, Trial.End end, List<Fault> faults) {
    ends.merge(end, 1, Integer::sum);
    handEdits += handEdit == null ? 0 : 1;
    faultyPairs += faults.isEmpty() ? 0 : 1;
    Map<String, Fault> distinct = new HashMap<>();
    faults.forEach(fault -> distinct.putIfAbsent(heading(pair, fault), fault));
    distinct.forEach(
        (heading, fault) -> {
          counts.merge(heading, 1, Integer::sum);
          examples.merge(
              heading,
              example(pair, handEdit, fault),
              (old, next) -> next.length() < old.length() ? next : old);
        });
  }

  /** How many pairs had a fault. */
  public synchronized int faultyPairs() {
    return faultyPairs;
  }

  /** How many pairs had a spec that the server rejects as invalid. */
  public int skipped() {
    return count(Trial.End.SKIPPED);
  }

  synchronized int count(Trial.End end) {
    return ends.getOrDefault(end, 0);
  }

  synchronized int handEdits() {
    return handEdits;
  }

  private static String heading(Pair pair, Fault fault) {
    return "%s%s: %s"
        .formatted(
            pair.kind().name(),
            fault.path().isEmpty() ? "" : " " + fault.path().replaceAll("\\[[^]]*]", "[*]"),
            fault.what());
  }

  private static String example(Pair pair, @Nullable HandEdit handEdit, Fault fault) {
    return "seed %d: %s%s%s%n  A: %s%n  by hand: %s%n  B: %s%n  %s"
        .formatted(
            pair.seed(),
            pair.typed() ? "typed" : "generic",
            pair.restarts() ? ", a restart" : "",
            pair.cached() ? ", a cached copy" : "",
            Json.write(pair.a()),
            handEdit == null ? "nothing" : handEdit,
            Json.write(pair.b()),
            (fault.path() + " " + fault.detail()).strip());
  }

  @Override
  public synchronized String toString() {
    StringBuilder text = new StringBuilder();
    counts.forEach(
        (heading, count) ->
            text.append("FAULT %s (%,d)%n%s%n%n".formatted(heading, count, examples.get(heading))));
    return text
        + "%,d landed, %,d refused, %,d threw something else, %,d skipped; %,d had a hand edit"
            .formatted(
                count(Trial.End.LANDED),
                count(Trial.End.REFUSED),
                count(Trial.End.FAILED),
                skipped(),
                handEdits);
  }
}
