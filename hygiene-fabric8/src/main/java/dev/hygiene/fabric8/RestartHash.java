package dev.hygiene.fabric8;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.DigestKeys;
import dev.hygiene.core.internal.stored.Digester;
import dev.hygiene.core.internal.stored.Input;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.children.RestartHasher;
import dev.hygiene.fabric8.internal.hash.InputReader;
import dev.hygiene.fabric8.internal.hash.SecretKeys;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what pods read from outside their template, such as ConfigMaps and Secrets. These do
 * not change the hash: map order, stamps, the spelling of a quantity, a default that is spelled out
 * or left out, and an upgrade of this library, fabric8 or the JDK. Any change to what an input
 * means does. Immutable.
 *
 * <p>For example, the order of a list counts, and so do {@code 1} in place of {@code "1"}, an empty
 * object and an empty file. Moving a Secret's value from {@code stringData} to {@code data} does
 * not, and neither does adding a property to a DTO while it is null or has its default. Changing a
 * DTO's default does not count either, so also hash what the pods read, such as the rendered
 * ConfigMap.
 */
public final class RestartHash {
  /**
   * The annotation that pauses restarts while it is {@code "true"} on the resource given to {@link
   * Builder#pausedBy}.
   */
  public static final String PAUSE_ANNOTATION = RestartFormat.PAUSE;

  /**
   * The filters of the operators in this JVM. {@link #decide} is called without a {@link Hygiene},
   * and must still recognise a digest that one of them has stored with its filter. Otherwise it
   * would call for a restart for ever.
   */
  static final Set<MetadataFilter> OPERATOR_FILTERS =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .weakKeys()
              .executor(Runnable::run)
              .<MetadataFilter, Boolean>build()
              .asMap());

  private final RestartInputs inputs;

  private final @Nullable HasMetadata owner;

  /**
   * Digests the inputs again with the operator's filter, which is not known until the hash is
   * passed to {@link Hygiene}. Null if the builder was given a filter, or no input can hold a
   * stamp.
   */
  private final @Nullable Function<MetadataFilter, RestartInputs> inputsWithFilter;

  private RestartHash(
      RestartInputs inputs,
      @Nullable HasMetadata owner,
      @Nullable Function<MetadataFilter, RestartInputs> inputsWithFilter) {
    this.inputs = inputs;
    this.owner = owner;
    this.inputsWithFilter = inputsWithFilter;
  }

  /** A builder without inputs. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * The hash in format 1, such as {@code v1:9f86...}, which is the same in every release. Unless
   * {@link Builder#key} was given, anyone can test a guess against this value, so do not publish
   * one that covers a password. In the annotations that the library stores, Secrets' digests are
   * keyed by default, and the text of a {@code @JsonRawValue} counts, which it does not here.
   */
  public String value() {
    return inputs.format1Value();
  }

  /**
   * The annotations to put on a pod that you create without {@link Hygiene}, so that {@link
   * #decide} can tell later whether it is outdated.
   */
  public Map<String, String> annotations() {
    return Map.of(RestartFormat.INPUTS, inputs.annotation());
  }

  /**
   * Whether the inputs differ from those that a workload or a pod was started with. It sends no
   * request. An object without restart annotations counts as up to date.
   *
   * <p>To manage bare pods, add their pod template to the hash as an input, and create them with
   * {@code hygiene.apply(pod, null, hash)}. Delete a pod when {@code
   * hash.decide(pod).shouldRestart()}. Give pods that are already running their annotation with
   * {@link Hygiene#recordBaseline}, or they will never count as outdated.
   *
   * @throws IllegalArgumentException if the workload's digests depend on the operator's filter, and
   *     that was not given to {@link Builder#filter}
   */
  public RestartDecision decide(HasMetadata liveWorkloadOrPod) {
    Map<String, Object> tree = treeOf(liveWorkloadOrPod);
    String stored = PodTemplates.annotation(tree, RestartFormat.INPUTS);
    Function<RestartInputs, List<String>> reasonsBy =
        candidate ->
            candidate
                .assess(stored, PodTemplates.hashOf(tree), PodTemplates.retiredKeys(tree), Map.of())
                .reasons();
    List<String> reasons = reasonsBy.apply(inputs);
    boolean appliedWithFilter =
        !reasons.isEmpty()
            && inputsWithFilter != null
            && OPERATOR_FILTERS.stream()
                .map(this::inputsFor)
                .map(reasonsBy)
                .anyMatch(List::isEmpty);
    return decision(appliedWithFilter ? List.of() : reasons);
  }

  /**
   * Whether a pod has another restart hash than its workload's template, for an operator that
   * deletes the pods of an {@code OnDelete} workload itself. Pass the workload as {@code apply}
   * returned it.
   *
   * <p>This compares only the hash. To notice other changes to the template, also compare the pod's
   * label {@code controller-revision-hash} with the workload's current revision.
   */
  public RestartDecision decide(HasMetadata appliedWorkload, HasMetadata pod) {
    Map<String, Object> workload = treeOf(appliedWorkload);
    if (!PodTemplates.hasPods(workload)) {
      throw new IllegalArgumentException(
          Names.of(appliedWorkload)
              + ": .spec.template is missing from this copy. Pass the whole workload.");
    }
    // A rollback can bring back a template from before the first hash, while pods still have one.
    boolean outdated =
        !Objects.equals(PodTemplates.hashOf(workload), PodTemplates.hashOf(treeOf(pod)));
    return decision(
        outdated
            ? List.of("the restart hash of " + Names.of(appliedWorkload) + " changed")
            : List.of());
  }

  /**
   * This hash, as the replacement for one that an earlier version of the operator computed
   * differently. A workload that is up to date by the earlier hash switches to this one without a
   * roll. After that, the earlier hash is no longer consulted.
   *
   * @param name identifies this replacement. It is stored on the workload, so do not change it
   */
  public RestartHash replacing(String name, RestartHash earlier) {
    return new RestartHash(
        inputs.replacing(name, earlier.inputs),
        owner,
        inputsWithFilter == null && earlier.inputsWithFilter == null
            ? null
            : filter -> inputsWith(filter).replacing(name, earlier.inputsWith(filter)));
  }

  /**
   * As {@link #replacing(String, RestartHash)}, for an earlier hash that is costly to compute. It
   * is asked for only while the workload has a baseline from before this replacement.
   *
   * @param liveWorkload null if it does not exist
   */
  public RestartHash replacing(
      String name, @Nullable HasMetadata liveWorkload, Supplier<RestartHash> earlier) {
    RestartHash current = replacing(name, this);
    if (liveWorkload == null) {
      return current;
    }
    String stored = Models.annotation(liveWorkload, RestartFormat.INPUTS);
    // Searching the text spares an idle pass the parsing.
    return stored != null && stored.contains(Json.write("replacing " + name))
        ? current
        : replacing(name, earlier.get());
  }

  /** Hashes what the pods of an owner's workloads refer to, as the callback has adjusted it. */
  static RestartHasher hasher(
      MetadataFilter filter, HasMetadata owner, BiConsumer<HasMetadata, Builder> inputs) {
    return (workload, references) -> {
      Builder hash = builder().filter(filter).pausedBy(owner);
      inputs.accept(workload, hash);
      return hash.buildWith(references);
    };
  }

  /**
   * The inputs, digested with the operator's filter. A baseline that was made with the default
   * filter is converted without a roll.
   */
  @SuppressWarnings("ReferenceEquality") // The default filter is a constant.
  RestartInputs inputsFor(MetadataFilter filter) {
    return inputsWithFilter == null || filter == MetadataFilter.gitOps()
        ? inputs
        : inputsWith(filter).replacing("default filter", inputs);
  }

  private RestartInputs inputsWith(MetadataFilter filter) {
    return inputsWithFilter == null ? inputs : inputsWithFilter.apply(filter);
  }

  @Nullable HasMetadata owner() {
    return owner;
  }

  private RestartDecision decision(List<String> reasons) {
    return reasons.isEmpty()
        ? RestartDecision.NONE
        : new RestartDecision(reasons, inputs.waitReason());
  }

  private static Map<String, Object> treeOf(HasMetadata object) {
    return Models.DEFAULT.liveTree(object, false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RestartHash that
        && inputs.annotation().equals(that.inputs.annotation())
        && inputs.waitReason().equals(that.inputs.waitReason());
  }

  @Override
  public int hashCode() {
    return inputs.annotation().hashCode();
  }

  /** Names the inputs, and shows no digest. */
  @Override
  public String toString() {
    return "RestartHash" + inputs.names();
  }

  /**
   * Collects named inputs, which {@link #build} reads. Their order does not affect the hash; their
   * names do.
   */
  public static final class Builder {
    private static final int MIN_KEY_BYTES = 16;

    /**
     * One input as the caller gave it.
     *
     * @param use null unless a pod template refers to it
     */
    private record Given(
        @Nullable Object value, @Nullable Predicate<String> keys, References.@Nullable Use use) {}

    /** An input other than a ConfigMap or Secret, which may hold labels and annotations. */
    private record Value(String name, Object value, @Nullable Predicate<String> keys) {
      Input read(MetadataFilter filter) {
        return new InputReader(filter).read(name, value, keys);
      }
    }

    private final Map<String, Given> given = new HashMap<>();
    private final Set<String> introduced = new HashSet<>();
    private final Set<String> leftOut = new HashSet<>();
    private final Map<String, Predicate<String>> keysLeftOut = new HashMap<>();
    private @Nullable MetadataFilter filter;
    private Digester digester = Digester.PLAIN;
    private boolean paused;
    private @Nullable HasMetadata owner;

    private Builder() {}

    /**
     * Adds a ConfigMap or Secret (its data only), a DTO, a map, a list, text or a pod template.
     *
     * <p>A Secret's digest is keyed by its uid. If you pass the desired Secret, which has none,
     * {@code apply} looks the uid up. It cannot do so for a bare pod, so pass the stored Secret
     * there, or the digest has no key and a warning says so.
     *
     * @param value null for an input that does not exist at present
     */
    public Builder add(String name, @Nullable Object value) {
      return put(name, new Given(value, null, null));
    }

    /**
     * Adds only these keys of a ConfigMap, Secret or map. In a key, {@code *} stands for any text.
     */
    public Builder addOnly(String name, @Nullable Object value, String... keys) {
      return put(name, new Given(value, anyOf(keys), null));
    }

    /** Adds all but these keys of a ConfigMap, Secret or map, such as settings that reload live. */
    public Builder addExcept(String name, @Nullable Object value, String... keys) {
      return put(name, new Given(value, anyOf(keys).negate(), null));
    }

    /**
     * Adds what a pod template reads through env, envFrom, volumes and projected volumes: only the
     * keys that it uses, under the names {@code ConfigMap/NAME} and {@code Secret/NAME}. A roll
     * waits while an object or key that it requires is missing.
     *
     * <p>Keys that a {@code subPath} mount hides do not count. If a lookup returns null for a
     * required object that does exist, its changes roll nothing, and a warning says so.
     *
     * @param configMaps finds a ConfigMap of the pod's namespace by name; null if there is none
     * @param secrets the same for Secrets
     */
    public Builder addReferencedBy(
        PodTemplateSpec template,
        Function<String, @Nullable ConfigMap> configMaps,
        Function<String, @Nullable Secret> secrets) {
      References.in(Models.DEFAULT.tree(template))
          .forEach(
              (reference, use) -> {
                Object object =
                    reference.kind().equals("Secret")
                        ? secrets.apply(reference.name())
                        : configMaps.apply(reference.name());
                put(reference.inputName(), new Given(object, null, use));
              });
      return this;
    }

    /**
     * Leaves out a referenced object that the application reloads by itself, or only the given keys
     * of it. Starting to leave out a whole object rolls nothing. Starting to leave out keys that it
     * has rolls the pods once.
     *
     * @param name {@code ConfigMap/NAME} or {@code Secret/NAME}
     */
    public Builder leaveOut(String name, String... keys) {
      if (!name.matches("(ConfigMap|Secret)/.+")) {
        throw new IllegalArgumentException(
            Text.value(name)
                + " names nothing that pods refer to. Give ConfigMap/NAME or Secret/NAME.");
      }
      if (keys.length == 0) {
        leftOut.add(name);
        introduced.add(name);
      } else {
        keysLeftOut.merge(name, anyOf(keys), Predicate::or);
      }
      return this;
    }

    /**
     * Declares inputs that this version of the operator adds or removes, so that the upgrade rolls
     * nothing. Each name is excused only once for a workload, so the call may stay in the code.
     */
    public Builder introduced(String... names) {
      introduced.addAll(List.of(names));
      return this;
    }

    /**
     * Which labels and annotations inside inputs are stamps. {@code apply} uses the {@linkplain
     * HygieneBuilder#filter operator's filter} by itself, so this is needed only for a hash that is
     * used without {@link Hygiene}.
     */
    public Builder filter(MetadataFilter filter) {
      this.filter = requireNonNull(filter, "filter");
      return this;
    }

    /**
     * Keys the digest of every input, so that nobody without the key can test a guess at a value.
     * By default only a Secret's digest is keyed, by its uid, so use this for a password in any
     * other input. Adding a key rolls nothing; changing or dropping it rolls once.
     *
     * <p>Use it too for a Secret that is the owner of other objects, because their owner references
     * publish its uid. A hash from before there was a key stays on the pod template until its next
     * roll.
     *
     * @param key at least 16 random bytes, the same for every replica of the operator
     */
    public Builder key(byte[] key) {
      if (key.length < MIN_KEY_BYTES) {
        throw new IllegalArgumentException(
            "The restart hash's key is short enough to guess. Give at least 16 random bytes.");
      }
      this.digester = Digester.keyed(key);
      return this;
    }

    /**
     * Holds restarts back while the user's resource has {@link #PAUSE_ANNOTATION} set to {@code
     * "true"}. A {@link RollPolicy} gets it as the roll's owner.
     */
    public Builder pausedBy(HasMetadata resource) {
      owner = owner == null ? resource : owner;
      Map<String, String> annotations =
          resource.getMetadata() == null ? null : resource.getMetadata().getAnnotations();
      this.paused |= annotations != null && RestartFormat.pauses(annotations.get(PAUSE_ANNOTATION));
      return this;
    }

    /**
     * Reads and digests the inputs.
     *
     * @throws IllegalArgumentException naming the input, if it has no digest that would stay the
     *     same in later releases
     */
    public RestartHash build() {
      Map<String, Input> inputs = new HashMap<>();
      Map<String, String> lacking = new HashMap<>();
      List<Value> values = new ArrayList<>();
      given.forEach(
          (name, input) -> {
            try {
              if (!leftOut.contains(name)) {
                inputs.compute(name, (unused, none) -> read(name, input, lacking, values));
              }
            } catch (IllegalArgumentException e) {
              throw new IllegalArgumentException(
                  "Restart input " + Text.value(name) + ": " + e.getMessage(), e);
            }
          });
      RestartInputs all =
          RestartInputs.of(
              inputs, introduced, new DigestKeys(digester, SecretKeys::find), lacking, paused);
      if (filter != null || values.isEmpty()) {
        return new RestartHash(all, owner, null);
      }
      // Each filter reads the values once, so that every call with this hash gets the same digests.
      Map<MetadataFilter, RestartInputs> byFilter = new ConcurrentHashMap<>();
      return new RestartHash(
          all,
          owner,
          operatorFilter ->
              byFilter.computeIfAbsent(
                  operatorFilter,
                  unused -> all.filtered(changedBy(operatorFilter, values, inputs))));
    }

    /**
     * The inputs to which this filter gives another digest than the default one. The caller's
     * objects are read again for that. One that has been modified since {@link #build} keeps its
     * digest from then.
     */
    private static Map<String, Input> changedBy(
        MetadataFilter filter, List<Value> values, Map<String, Input> built) {
      Map<String, Input> changed = new HashMap<>();
      for (Value value : values) {
        Input before = requireNonNull(built.get(value.name()));
        Input filtered = value.read(filter);
        if (!filtered.isSameAs(before) && value.read(MetadataFilter.gitOps()).isSameAs(before)) {
          changed.put(value.name(), filtered);
        }
      }
      return changed;
    }

    /**
     * Builds the hash for {@code applyChildren}. It adds the pod template's references, except
     * those that the caller has already added or left out, which are not fetched.
     */
    private RestartHasher.Hashed buildWith(List<RestartHasher.Referenced> references) {
      List<HasMetadata> added = new ArrayList<>();
      for (Given input : given.values()) {
        if (input.value() instanceof HasMetadata object) {
          added.add(object);
        }
      }
      for (RestartHasher.Referenced reference : references) {
        if (leftOut.contains(reference.name()) || given.containsKey(reference.name())) {
          continue;
        }
        if (reference.readable().getAsBoolean()) {
          put(reference.name(), new Given(reference.data().get(), null, reference.use()));
        } else {
          leaveOut(reference.name());
        }
      }
      return new RestartHasher.Hashed(introduced(HashMigration.MARK).build().inputs, added);
    }

    /**
     * Digests one input; null if it does not exist.
     *
     * @param lacking receives a description of the required object or keys, if they are missing
     * @param values receives the input unless it is a ConfigMap or Secret
     */
    private @Nullable Input read(
        String name, Given input, Map<String, String> lacking, List<Value> values) {
      Object value = input.value();
      References.Use use = input.use();
      if (value == null) {
        lacking.compute(name, (unused, none) -> use == null ? null : use.lacking(name, null));
        return null;
      }
      Predicate<String> out = keysLeftOut.get(name);
      Predicate<String> keys = requireNonNullElse(input.keys(), key -> true);
      Predicate<String> chosen = out == null ? keys : keys.and(out.negate());
      DataDigests files = InputReader.digestsOf(value);
      if (files == null) {
        Value other = new Value(name, value, input.keys() == null && out == null ? null : chosen);
        values.add(other);
        return other.read(requireNonNullElseGet(filter, MetadataFilter::gitOps));
      }
      if (use == null) {
        return files.choose(chosen, chosen);
      }
      lacking.compute(name, (unused, none) -> use.lacking(name, files::has));
      return files.choose(chosen.and(use.keys()), chosen.and(use.volumeKeys()));
    }

    private Builder put(String name, Given input) {
      if (name.isBlank() || given.putIfAbsent(name, input) != null) {
        throw new IllegalArgumentException(
            "Restart input "
                + Text.value(name)
                + " is unnamed or given twice. Give each input a name of its own.");
      }
      return this;
    }

    private static Predicate<String> anyOf(String... keys) {
      List<Glob> globs = Arrays.stream(keys).map(Glob::new).toList();
      return key -> globs.stream().anyMatch(glob -> glob.matches(key));
    }
  }
}
