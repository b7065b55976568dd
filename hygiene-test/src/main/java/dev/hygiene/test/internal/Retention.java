package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Says which objects are meant to outlive the resource that they were made for. */
public final class Retention {
  private static final Set<String> KINDS_WITH_DATA =
      Set.of("PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition");

  /** The first is the label of the library's {@code retained()}, and the last is Helm's mark. */
  private static final String MARKS =
      "hygiene\\.dev/child-.*=retained|hygiene\\.dev/retained=true|helm\\.sh/resource-policy=keep";

  private Retention() {}

  /** Whether deleting the object would destroy data that nobody can apply again. */
  public static boolean holdsData(Map<String, Object> object) {
    return KINDS_WITH_DATA.contains(String.valueOf(object.get("kind")));
  }

  /** Whether a label or annotation says that the object is kept on purpose. */
  public static boolean isMarked(Map<String, Object> object) {
    return Stream.of("labels", "annotations")
        .flatMap(field -> Trees.map(Trees.get(object, "metadata", field)).entrySet().stream())
        .anyMatch(mark -> (mark.getKey() + "=" + mark.getValue()).matches(MARKS));
  }
}
