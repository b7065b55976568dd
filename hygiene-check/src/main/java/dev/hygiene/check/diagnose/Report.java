package dev.hygiene.check.diagnose;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The result of a run, as text or JSON. The components are the fields of the JSON. */
record Report(
    Cluster cluster,
    long seconds,
    int objects,
    int kinds,
    List<Finding> findings,
    List<FirstList.LastRoll> lastRolls,
    List<Skipped> skipped,
    List<String> notes) {

  static final List<String> UNSEEN =
      List.of(
          "A watch cannot see a write that changes nothing or is refused, a field that the CRD"
              + " drops, who deletes an object, or who only removes a field. An audit log can.",
          "Nor can it see calls outside the cluster, or a loop that is slower than the watch."
              + " Give --for at least four sync intervals of your GitOps tool.");

  private static final int MAX_FIELDS = 10;
  private static final int MAX_ROLLS = 50;

  /** The namespace is null if all are watched. */
  record Cluster(String context, String server, @Nullable String namespace) {
    @Override
    public String toString() {
      return "%s (context %s), %s"
          .formatted(
              server, context, namespace == null ? "all namespaces" : "namespace " + namespace);
    }
  }

  /** A resource, an API version or the metrics, which could not be read. */
  record Skipped(String name, String reason) {}

  /** Has Jackson write the parts of an {@link ObjectRef}, which is no record. */
  @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
  @JsonIgnoreProperties("key")
  private interface Parts {}

  List<String> json() throws JsonProcessingException {
    var mapper = new ObjectMapper().addMixIn(ObjectRef.class, Parts.class);
    return mapper.writerWithDefaultPrettyPrinter().writeValueAsString(this).lines().toList();
  }

  List<String> text() {
    List<String> lines = new ArrayList<>();
    lines.add("Cluster " + cluster);
    lines.add("%d objects of %d kinds, watched for %d s".formatted(objects, kinds, seconds));
    findings.forEach(finding -> add(finding, lines));
    if (!lastRolls.isEmpty()) {
      lines.addAll(List.of("", "Why each workload last rolled, newest first:"));
      lastRolls.stream().limit(MAX_ROLLS).forEach(roll -> add(roll, lines));
      addRest(lastRolls.size() - MAX_ROLLS, lines);
    }
    lines.add("");
    skipped.stream()
        .collect(groupingBy(Skipped::reason, TreeMap::new, mapping(Skipped::name, joining(", "))))
        .forEach((reason, names) -> lines.add("Skipped, " + reason + ": " + names));
    lines.addAll(notes);
    lines.addAll(
        List.of("", findings.isEmpty() ? "No findings." : "Findings: " + findings.size() + "."));
    return lines;
  }

  private static void add(Finding finding, List<String> lines) {
    lines.add("");
    lines.add("[" + finding.type() + "] " + title(finding.object(), finding.owner()));
    lines.add("  " + finding.summary());
    if (!finding.writers().isEmpty()) {
      lines.add("  Written by: " + String.join(", ", finding.writers()));
    }
    add(finding.fields(), lines);
    finding.follows().forEach(cause -> lines.add("  Follows: " + cause));
    Finding.Cure cure = finding.cure();
    lines.add("  For the operator's author: " + cure.author());
    lines.add("  For its user: " + cure.user());
    addYaml("If Argo CD applies it, add to the Application:", cure.argoCd(), lines);
    addYaml(
        "If Flux applies it, add to the Kustomization (in a HelmRelease, under driftDetection):",
        cure.flux(),
        lines);
  }

  private static void add(FirstList.LastRoll roll, List<String> lines) {
    String title = title(roll.object(), roll.owner());
    String by =
        roll.writers().isEmpty() ? "" : ", probably by " + String.join(", ", roll.writers());
    lines.add("  " + title + ": revision " + roll.revision() + ", made at " + roll.created() + by);
    add(roll.fields(), lines);
  }

  private static void add(List<Finding.Field> fields, List<String> lines) {
    for (Finding.Field field : fields.subList(0, Math.min(fields.size(), MAX_FIELDS))) {
      String before = requireNonNullElse(field.before(), "absent");
      String after = requireNonNullElse(field.after(), "absent");
      lines.add(
          "    " + field.path() + ": " + (before.equals(after) ? "" : before + " -> ") + after);
      if (field.changes() > 0) {
        lines.add("      " + field.howOften());
      }
    }
    addRest(fields.size() - MAX_FIELDS, lines);
  }

  private static void addRest(int rest, List<String> lines) {
    if (rest > 0) {
      lines.add("    and " + rest + " more, which --output json lists");
    }
  }

  private static void addYaml(String heading, @Nullable String yaml, List<String> lines) {
    if (yaml != null) {
      lines.add("  " + heading);
      yaml.lines().forEach(line -> lines.add("    " + line));
    }
  }

  private static String title(ObjectRef object, @Nullable ObjectRef owner) {
    return object.toString().strip()
        + (owner == null ? "" : ", owned by " + owner.kind() + " " + owner.name());
  }
}
