package dev.hygiene.samples.tunnel;

import dev.hygiene.fabric8.error.WriteRefusedException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first failure of each object in one reconcile. */
final class Failures {
  private final Map<String, RuntimeException> byUid = new LinkedHashMap<>();

  void attempt(HasMetadata object, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      byUid.putIfAbsent(object.getMetadata().getUid(), e);
    }
  }

  @Nullable RuntimeException of(HasMetadata object) {
    return byUid.get(object.getMetadata().getUid());
  }

  /** Throws if a retry may help, and otherwise says whether all went well. */
  boolean conclude() {
    if (!byUid.values().stream().allMatch(Failures::isRefusal)) {
      RuntimeException all = new IllegalStateException(byUid.size() + " objects failed");
      byUid.values().forEach(all::addSuppressed);
      throw all;
    }
    return byUid.isEmpty();
  }

  private static boolean isRefusal(Throwable e) {
    return e instanceof WriteRefusedException
        && Stream.of(e.getSuppressed()).allMatch(Failures::isRefusal);
  }
}
