package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.restart.PodReplacement;
import dev.hygiene.core.internal.restart.RestartCheck;
import dev.hygiene.core.internal.restart.RestartChecker;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link RestartChecker} on a live workload, and turns any information that the check lacks
 * into a question.
 */
record RestartQuestions(
    Options options, Intent intent, Live live, Workload workload, Evidence evidence) {
  RestartCheck check(PodReplacement replacement, RestartChecker.Permit permit) {
    return RestartChecker.check(
        requireNonNull(intent.inputs()), workload, facts(replacement, permit));
  }

  RestartCheck beforeOverwriting(String input, PodReplacement replacement) {
    return RestartChecker.beforeOverwriting(
        input,
        requireNonNull(intent.inputs()),
        workload,
        facts(replacement, RestartChecker.Permit.WAITS));
  }

  private RestartChecker.Facts facts(PodReplacement replacement, RestartChecker.Permit permit) {
    return new RestartChecker.Facts(
        live.memory().pods(),
        evidence.inputs(),
        evidence.pods(),
        replacement,
        permit,
        options::isOurs,
        intent instanceof MetadataEdit,
        live::showsStatus,
        evidence.now() / 1000);
  }

  /** What must be fetched before the check can be relied on; null if nothing. */
  @Nullable Decision after(RestartCheck check) {
    RestartCheck.Need need = check.need();
    if (!evidence.mayAsk() || need == null) {
      return workload.isAdoption() ? inputs() : null;
    }
    return switch (need) {
      case STATUS -> new Decision.NeedsRead();
      case INPUTS -> inputs();
      // Old pods are told from new ones by the current template, and a cached copy may have an
      // older one.
      case PODS ->
          live.isFresh()
              ? new Decision.NeedsPods(RunningPods.selectorOf(workload))
              : new Decision.NeedsRead();
    };
  }

  /** Asks for the stored ConfigMaps and Secrets; null if they have been read, or there are none. */
  @Nullable Decision inputs() {
    if (!evidence.mayAsk() || evidence.inputs().stored() != null) {
      return null;
    }
    Map<String, ObjectRef> objects = new TreeMap<>();
    requireNonNull(intent.inputs())
        .sources()
        .forEach(
            (name, source) -> objects.put(name, source.ref(intent.target().ref().namespace())));
    return objects.isEmpty()
        ? null
        : new Decision.NeedsInputs(
            objects, workload.isAdoption() || intent instanceof MetadataEdit);
  }
}
