package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.stored.RestartInputs;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A change to finalizers, labels or annotations. It is sent as a patch and not as an apply, because
 * all applies of one manager share one field set, and each would drop the fields of the others.
 */
public sealed interface MetadataEdit extends Intent {
  /** Adds or removes a finalizer. */
  record Finalizer(Target target, String name, boolean wanted) implements MetadataEdit {
    @Override
    public String part() {
      return "finalizer " + name;
    }
  }

  /**
   * Sets keys of a map; a null value removes its key.
   *
   * @param map "labels" or "annotations"
   */
  record Keys(Target target, String map, Map<String, @Nullable String> wanted)
      implements MetadataEdit {
    @Override
    public String part() {
      return map + new TreeSet<>(wanted.keySet());
    }

    @Override
    public String toString() {
      return "Keys";
    }
  }

  /**
   * Adds and drops items of an {@link OwnerRecord}. Items that another replica of the operator has
   * added in the meantime stay.
   */
  record Items(Target target, OwnerRecord record, Set<String> added, Set<String> dropped)
      implements MetadataEdit {
    @Override
    public String part() {
      return record.key();
    }
  }

  /**
   * Prepares a workload's baseline for {@code applyChildren}, which derives the restart inputs from
   * the pod template. It converts the baseline of a hand-built hash, or stores a first one.
   */
  record ChildBaseline(Desired workload) implements MetadataEdit {
    @Override
    public Target target() {
      return workload.target();
    }

    @Override
    public RestartInputs inputs() {
      return requireNonNull(workload.inputs());
    }

    @Override
    public String part() {
      return "baseline";
    }
  }

  /**
   * Notes in a workload's baseline that its inputs have changed, as an apply does during a pause.
   * If the change is taken back, only that note shows that a container may have read it.
   *
   * @param overwritten the name of an input that is about to be written; null if the note is for a
   *     workload whose gate is closed
   */
  record WaitNote(Target target, RestartInputs inputs, @Nullable String overwritten)
      implements MetadataEdit {
    @Override
    public String part() {
      return "baseline";
    }
  }

  /**
   * Stores a first baseline on a workload that has none. It records what the inputs held before our
   * own writes to them.
   */
  record FirstBaseline(Target target, RestartInputs inputs) implements MetadataEdit {
    @Override
    public String part() {
      return "baseline";
    }
  }
}
