package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.random.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays the garbage collector and the workloads' controllers for a {@link Site}. */
final class Controllers {
  private static final String MANAGER = "kube-controller-manager";

  private final Site site;

  /** The templates of the Deployment's pods, oldest first. */
  private final List<Object> running = new ArrayList<>();

  Controllers(Site site) {
    this.site = site;
  }

  /**
   * The ConfigMaps and service accounts without which a pod of the Deployment cannot start again.
   */
  Set<String> needed() {
    return Stream.concat(running.stream(), Stream.ofNullable(site.web.get("spec", "template")))
        .flatMap(template -> namesIn(template).stream())
        .collect(toSet());
  }

  static List<String> namesIn(@Nullable Object template) {
    return Pattern.compile("(config|account)-\\d")
        .matcher(Json.write(template))
        .results()
        .map(MatchResult::group)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Takes the Deployment's roll one step on, and gives the StatefulSet its claim.
   *
   * @return whether the roll has finished
   */
  boolean run() {
    if (site.database.exists() && !site.databaseClaim.exists()) {
      HasMetadata claim = site.newClaim(site.databaseClaim);
      claim
          .addOwnerReference(site.parse(site.database.json().orElseThrow(), Store.WHOLE))
          .setController(true);
      site.databaseClaim.create(MANAGER, claim);
    }
    Object template = site.web.get("spec", "template");
    if (template == null) {
      return true;
    }
    boolean ready = running.remove(template);
    if (ready) {
      running.clear();
    }
    running.add(template);
    int available = ready || running.size() > 1 ? 1 : 0;
    site.web.set(
        MANAGER,
        Map.of(
            "observedGeneration",
            requireNonNull(site.web.get("metadata", "generation")),
            "replicas",
            running.size(),
            "updatedReplicas",
            1,
            "readyReplicas",
            available,
            "availableReplicas",
            available),
        "status");
    site.log();
    return ready;
  }

  /** Deletes the owner, takes its references off its dependents, and only then lets it go. */
  void orphan() {
    String uid = String.valueOf(site.owner.get("metadata", "uid"));
    site.owner.deleteOrphaning();
    site.log();
    site.all.stream()
        .filter(object -> Site.ownersOf(object).contains(uid))
        .forEach(object -> object.set(MANAGER, null, "metadata", "ownerReferences"));
    site.owner.delete();
    site.log();
  }

  /** The objects whose owners are all gone. */
  List<Watched> garbage() {
    Set<Object> alive =
        site.all.stream().map(object -> object.get("metadata", "uid")).collect(toSet());
    return site.all.stream()
        .filter(
            object ->
                !Site.ownersOf(object).isEmpty()
                    && Site.ownersOf(object).stream().noneMatch(alive::contains))
        .toList();
  }

  void collect(Watched garbage) {
    garbage.delete();
    if (garbage.equals(site.web)) {
      running.clear();
    }
    site.log();
  }
}
