package dev.hygiene.fabric8;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.format.Digester;
import dev.hygiene.core.internal.format.Input;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.rollout.Handover;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.rollout.References;
import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.children.Hasher;
import dev.hygiene.fabric8.internal.hash.InputReader;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what pods read from outside their template. It moves when an input means something
 * else, and not for map order, stamps, spelling, defaults, or an upgrade of this library, of
 * fabric8 or of the JDK. Immutable.
 */
public final class RestartHash {
  /**
   * With the value {@code "true"} on the resource given to {@link Builder#pausedBy}, holds restarts
   * back.
   */
  public static final String PAUSE_ANNOTATION = RestartFormat.PAUSE;

  private final RestartInputs inputs;

  private RestartHash(RestartInputs inputs) {
    this.inputs = inputs;
  }

  /** A builder without inputs. */
  public static Builder builder() {
    return new Builder();
  }

  /** The hash: the format's version and a SHA-256, as in {@code v1:9f86...}. */
  public String value() {
    return inputs.value();
  }

  /**
   * The annotations for a pod that is created without {@link Hygiene}, so that {@link #decide}
   * knows it later.
   */
  public Map<String, String> annotations() {
    return Map.of(RestartFormat.INPUTS, inputs.annotation());
  }

  /**
   * Whether the inputs differ from those that a workload or a pod was started with. It sends no
   * request. One that has no record of them is taken to be up to date.
   */
  public RestartDecision decide(HasMetadata liveWorkloadOrPod) {
    Map<String, Object> tree = treeOf(liveWorkloadOrPod);
    String stored = PodTemplates.annotation(tree, RestartFormat.INPUTS);
    return decision(
        inputs
            .assess(stored, PodTemplates.hashOf(tree), PodTemplates.leftovers(tree), Map.of())
            .reasons());
  }

  /**
   * Whether a pod predates its workload's restart hash, for an operator that deletes the pods of an
   * {@code OnDelete} workload itself. Pass the workload as {@code apply} returned it.
   */
  public RestartDecision decide(HasMetadata appliedWorkload, HasMetadata pod) {
    Map<String, Object> workload = treeOf(appliedWorkload);
    if (!PodTemplates.hasPods(workload)) {
      throw new IllegalArgumentException(
          Names.of(appliedWorkload)
              + ": .spec.template is missing from this copy. Pass the whole workload.");
    }
    String wanted = PodTemplates.hashOf(workload);
    boolean outdated = wanted != null && !wanted.equals(PodTemplates.hashOf(treeOf(pod)));
    return decision(
        outdated
            ? List.of("the restart hash of " + Names.of(appliedWorkload) + " changed")
            : List.of());
  }

  /**
   * This hash in place of one that an earlier version of the operator computed in another way. A
   * workload that is up to date by the earlier hash moves to this one without a roll, once.
   *
   * @param name names this change of method; it is stored, so keep it
   */
  public RestartHash replacing(String name, RestartHash earlier) {
    return new RestartHash(inputs.replacing(name, earlier.inputs));
  }

  RestartInputs inputs() {
    return inputs;
  }

  private RestartDecision decision(List<String> reasons) {
    return reasons.isEmpty() ? RestartDecision.NONE : new RestartDecision(reasons, inputs.paused());
  }

  private static Map<String, Object> treeOf(HasMetadata object) {
    return Models.DEFAULT.liveTree(object, false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RestartHash that
        && inputs.annotation().equals(that.inputs.annotation())
        && inputs.paused() == that.inputs.paused();
  }

  @Override
  public int hashCode() {
    return value().hashCode();
  }

  @Override
  public String toString() {
    return value();
  }

  /**
   * Collects named inputs, which are read by {@link #build}. Their order does not matter; their
   * names do.
   */
  public static final class Builder {
    private static final int MIN_KEY_BYTES = 16;

    private record Given(@Nullable Object value, @Nullable Predicate<String> keys) {}

    private final Map<String, Given> given = new HashMap<>();
    private final Set<String> introduced = new HashSet<>();
    private final Set<String> leftOut = new HashSet<>();
    private final Map<String, Predicate<String>> keysLeftOut = new HashMap<>();
    private MetadataFilter filter = MetadataFilter.gitOps();
    private Digester digester = Digester.PLAIN;
    private boolean paused;

    private Builder() {}

    /**
     * Adds a ConfigMap or Secret (its data only), a DTO, a map, a list, text or a pod template.
     *
     * @param value null for an input that does not exist at present
     */
    public Builder add(String name, @Nullable Object value) {
      return add(name, value, null);
    }

    /**
     * Adds only these keys of a ConfigMap, Secret or map. In a key, {@code *} stands for any text.
     */
    public Builder addOnly(String name, @Nullable Object value, String... keys) {
      return add(name, value, anyOf(keys));
    }

    /** Adds all but these keys of a ConfigMap, Secret or map, such as settings that reload live. */
    public Builder addExcept(String name, @Nullable Object value, String... keys) {
      return add(name, value, anyOf(keys).negate());
    }

    /**
     * Adds what a pod template reads through env, envFrom, volumes and projected volumes: only the
     * keys that it uses, under the names {@code ConfigMap/NAME} and {@code Secret/NAME}.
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
                add(reference.inputName(), object, use.keys());
              });
      return this;
    }

    /**
     * Leaves out a referenced object that the application reloads, or these keys of it. Beginning
     * to leave out a whole object rolls nothing.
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
     * Marks inputs that this version of the operator adds or retires, so that the upgrade rolls
     * nothing. The mark is used up once it is stored, and may stay in the code.
     */
    public Builder introduced(String... names) {
      introduced.addAll(List.of(names));
      return this;
    }

    /**
     * Which labels and annotations inside inputs are stamps; {@link MetadataFilter#gitOps} by
     * default.
     */
    public Builder filter(MetadataFilter filter) {
      this.filter = requireNonNull(filter, "filter");
      return this;
    }

    /**
     * Digests every input with a key, so that someone who may read pods cannot test guesses at a
     * password. Adding a key rolls nothing; changing or dropping it rolls once.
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
     * "true"}.
     */
    public Builder pausedBy(HasMetadata resource) {
      Map<String, String> annotations =
          resource.getMetadata() == null ? null : resource.getMetadata().getAnnotations();
      this.paused |=
          annotations != null
              && Boolean.parseBoolean(
                  Objects.toString(annotations.get(PAUSE_ANNOTATION), "").strip());
      return this;
    }

    /**
     * Reads and digests the inputs.
     *
     * @throws IllegalArgumentException naming the input, if it cannot be hashed the same way for
     *     good
     */
    public RestartHash build() {
      InputReader reader = new InputReader(filter);
      Map<String, Input> inputs = new HashMap<>();
      given.forEach(
          (name, input) -> {
            try {
              if (input.value() != null && !leftOut.contains(name)) {
                inputs.put(name, reader.read(name, input.value(), keysOf(name, input)));
              }
            } catch (IllegalArgumentException e) {
              throw new IllegalArgumentException(
                  "Restart input " + Text.value(name) + ": " + e.getMessage(), e);
            }
          });
      return new RestartHash(RestartInputs.of(inputs, introduced, digester, paused));
    }

    /**
     * Builds with those references that the author has neither given nor left out, and reads no
     * other.
     */
    RestartHash buildWith(List<Hasher.Referenced> references) {
      for (Hasher.Referenced reference : references) {
        if (!leftOut.contains(reference.name()) && !given.containsKey(reference.name())) {
          add(reference.name(), reference.object().get(), reference.keys());
        }
      }
      return introduced(Handover.MARK).build();
    }

    private @Nullable Predicate<String> keysOf(String name, Given input) {
      Predicate<String> out = keysLeftOut.get(name);
      if (out == null) {
        return input.keys();
      }
      return input.keys() == null ? out.negate() : input.keys().and(out.negate());
    }

    private Builder add(String name, @Nullable Object value, @Nullable Predicate<String> keys) {
      if (name.isBlank() || given.putIfAbsent(name, new Given(value, keys)) != null) {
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
