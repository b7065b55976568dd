package dev.hygiene.fabric8.internal.rollout;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.format.RestartInputs.Earlier;
import dev.hygiene.core.internal.format.Source;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what ConfigMaps and Secrets held before this operator rewrote them. A workload that is
 * adopted takes its baseline from that, so that an edit made while the operator was down still
 * rolls.
 */
public final class EarlierFiles {
  /** In files, of which only digests are kept. */
  private static final int MAX_WEIGHT = 50_000;

  private static final List<String> FIELDS = List.of("data", "binaryData", "stringData");

  private final Models models;
  private final Predicate<String> isOurManager;
  private final Function<HasMetadata, @Nullable HasMetadata> reader;
  private final Cache<Fingerprint, Earlier> beforeRewrite =
      Caffeine.newBuilder()
          .maximumWeight(MAX_WEIGHT)
          .weigher((Fingerprint key, Earlier earlier) -> Trees.map(earlier.files()).size() + 1)
          .executor(Runnable::run)
          .build();
  private final Cache<Fingerprint, String> created =
      Caffeine.newBuilder().maximumSize(MAX_WEIGHT / 5).executor(Runnable::run).build();

  /**
   * Starts with nothing remembered.
   *
   * @param reader reads the named object from the server; null if there is none
   */
  public EarlierFiles(
      Models models,
      Predicate<String> isOurManager,
      Function<HasMetadata, @Nullable HasMetadata> reader) {
    this.models = models;
    this.isOurManager = isOurManager;
    this.reader = reader;
  }

  /** To be called before a live object is written. */
  public void rewriting(HasMetadata live) {
    if (Source.isSource(live.getApiVersion(), live.getKind())) {
      beforeRewrite.asMap().computeIfAbsent(ObjectRef.of(live).key(""), unused -> describe(live));
    }
  }

  /** To be called with an object that has just been created. */
  public void created(HasMetadata object) {
    if (Source.isSource(object.getApiVersion(), object.getKind())) {
      created.put(ObjectRef.of(object).key(""), object.getMetadata().getCreationTimestamp());
    }
  }

  /** Drops what is remembered of the object. */
  public void forget(ObjectRef ref) {
    beforeRewrite.invalidate(ref.key(""));
    created.invalidate(ref.key(""));
  }

  /** The evidence for one workload. Asking it may read from the server. */
  public RestartInputs.Evidence evidenceFor(HasMetadata workload) {
    return source -> {
      String namespace = requireNonNullElse(source.namespace(), ObjectRef.of(workload).namespace());
      Fingerprint key = new ObjectRef("v1", source.kind(), namespace, source.name()).key("");
      String createdAt = created.getIfPresent(key);
      if (createdAt != null
          && createdAt.compareTo(
                  requireNonNullElse(workload.getMetadata().getCreationTimestamp(), ""))
              > 0) {
        return new Earlier(null, Set.of());
      }
      Earlier remembered = beforeRewrite.getIfPresent(key);
      return remembered != null ? remembered : read(source, namespace);
    };
  }

  private @Nullable Earlier read(Source source, String namespace) {
    GenericKubernetesResource address = new GenericKubernetesResource();
    address.setApiVersion("v1");
    address.setKind(source.kind());
    address.setMetadata(
        new ObjectMetaBuilder().withNamespace(namespace).withName(source.name()).build());
    HasMetadata live = reader.apply(address);
    return live == null ? null : describe(live);
  }

  private Earlier describe(HasMetadata live) {
    Map<String, Object> files = Source.files(live.getKind(), models.liveTree(live, false));
    Set<String> foreign = new HashSet<>(files.keySet());
    Models.entries(live).stream()
        .filter(entry -> isOurManager.test(entry.manager()))
        .flatMap(entry -> entry.paths().stream())
        .filter(path -> path.size() == 2 && FIELDS.contains(path.parent().name()))
        .forEach(path -> foreign.remove(path.name()));
    return new Earlier(files, foreign);
  }
}
