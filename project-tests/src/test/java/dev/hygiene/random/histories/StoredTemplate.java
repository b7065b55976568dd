package dev.hygiene.random.histories;

import dev.hygiene.random.Trees;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of a stored pod template that the histories edit; all empty without a workload. */
record StoredTemplate(@Nullable Object tree) {
  /** The key of the operator's toleration. */
  static final String OURS = "ours";

  /** The variable that the operator takes from a field of the pod. */
  static final String POD = "POD";

  /** The variable that someone adds by hand. */
  static final String DEBUG = "DEBUG";

  static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

  @Nullable Object image() {
    return ofContainer("image");
  }

  @Nullable Object pullPolicy() {
    return ofContainer("imagePullPolicy");
  }

  @Nullable Object restartedAt() {
    return Trees.get(tree, "metadata", "annotations", RESTARTED_AT);
  }

  List<Object> env() {
    return Trees.list(ofContainer("env"));
  }

  /** Each variable by its name. */
  Map<String, Object> variables() {
    Map<String, Object> variables = new TreeMap<>();
    env().forEach(variable -> variables.put(String.valueOf(Trees.get(variable, "name")), variable));
    return variables;
  }

  List<Object> tolerations() {
    return Trees.list(Trees.get(tree, "spec", "tolerations"));
  }

  /** The values of the tolerations that the operator, or its predecessor, has written. */
  List<String> ourTolerations() {
    return tolerations().stream()
        .filter(StoredTemplate::isOurs)
        .map(toleration -> String.valueOf(Trees.get(toleration, "value")))
        .toList();
  }

  List<Object> theirTolerations() {
    return tolerations().stream().filter(toleration -> !isOurs(toleration)).toList();
  }

  private static boolean isOurs(Object toleration) {
    return OURS.equals(Trees.get(toleration, "key"));
  }

  private @Nullable Object ofContainer(String field) {
    List<Object> containers = Trees.list(Trees.get(tree, "spec", "containers"));
    return containers.isEmpty() ? null : Trees.get(containers.get(0), field);
  }
}
