package dev.hygiene.fabric8.internal.recording;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.children.ChildList;
import dev.hygiene.fabric8.internal.children.DependentCalls;
import dev.hygiene.fabric8.internal.children.OwnerCalls;
import dev.hygiene.fabric8.internal.children.RestartHasher;
import dev.hygiene.fabric8.internal.children.Results;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notes the last list of each set of children, and the dependents. Safe across threads. */
public final class OwnerRecorder implements OwnerCalls, DependentCalls {
  private final ObjectRecorder objects;
  private final Map<List<Object>, RecordedList> lists = new LinkedHashMap<>();
  private final Set<List<String>> notReady = new HashSet<>();

  public OwnerRecorder(ObjectRecorder objects) {
    this.objects = objects;
  }

  public synchronized void assumeNotReady(String kind, String name) {
    notReady.add(List.of(kind, name));
  }

  public synchronized List<RecordedList> lists() {
    return List.copyOf(lists.values());
  }

  @Override
  public synchronized Results apply(HasMetadata owner, ChildList list, RestartHasher hasher) {
    Set<List<String>> unready = Set.copyOf(notReady);
    RecordedList recorded =
        new RecordedList(
            owner, list, child -> unready.contains(List.of(child.kind(), child.name())));
    lists.put(List.of(Names.of(owner), list.set()), recorded);
    return recorded.results();
  }

  @Override
  public DependentCalls dependents(HasMetadata owner) {
    return this;
  }

  @Override
  public <T extends HasMetadata> ApplyResult<T> apply(Wanted<T> wanted, T live) {
    return objects.apply(wanted.object(), live, null, null);
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(Wanted<T> wanted) {
    return objects.applyIfAbsent(wanted.object(), null);
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      Wanted<T> wanted, T live) {
    return Optional.empty();
  }

  @Override
  public <T extends HasMetadata> void recordBaseline(Wanted<T> wanted, T live) {}

  @Override
  public <T extends HasMetadata> Optional<T> input(Class<T> type, String namespace, String name) {
    return Optional.empty();
  }

  @Override
  public void cleanUp(HasMetadata owner) {}

  @Override
  public Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    return Set.of();
  }

  @Override
  public void wakeThrough(Consumer<OwnerName> wake) {}

  @Override
  public void forget(HasMetadata owner) {}
}
