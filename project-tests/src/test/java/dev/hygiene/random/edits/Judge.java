package dev.hygiene.random.edits;

import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.random.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Decides whether an edit from spec A to spec B has ended correctly, with the server as the oracle.
 * The stored spec must equal that of a <em>fresh</em> object: one that a dry run creates from B.
 *
 * <p>For example, A has the strategy RollingUpdate and B has Recreate. The server gave A default
 * rollingUpdate values, and a fresh object of B has none, so the edit must remove them. If the
 * library refuses the edit instead, a dry-run update shows whether the server really forbids it.
 */
final class Judge {
  private static final List<List<String>> POD_TEMPLATES =
      List.of(List.of("template"), List.of("jobTemplate", "spec", "template"));

  private static final Pattern BOUND = Pattern.compile("must be (less|greater) than");

  private static final String HEADLESS = ".spec.clusterIP";

  private final Server server;
  private final Map<String, Object> wanted;
  private final Map<String, Object> fresh;
  private final Map<String, Object> before;

  /**
   * Prepares to judge one edit.
   *
   * @param wanted the spec B
   * @param fresh the spec of an object that is created from B
   * @param before the stored object just before the edit
   */
  Judge(
      Server server,
      Map<String, Object> wanted,
      Map<String, Object> fresh,
      Map<String, Object> before) {
    this.server = server;
    this.wanted = wanted;
    this.fresh = fresh;
    this.before = before;
  }

  /**
   * The faults of an edit that the library carried out.
   *
   * @param warnings the library's warnings if there was a hand edit, and otherwise empty. A stale
   *     default is allowed only if a warning names it
   */
  List<Fault> landed(Map<String, Object> after, List<String> warnings) {
    Map<String, Object> spec = Server.spec(after);
    Map<String, Object> shared = withAdditions(after);
    List<Fault> faults = new ArrayList<>(expecting(shared).differences(spec));
    faults.removeIf(fault -> isInUnchangedTemplate(fault, spec) && isNamedIn(warnings, fault));
    faults.removeIf(
        fault ->
            fault.path().startsWith(HEADLESS)
                && warnings.stream().anyMatch(warning -> warning.contains(HEADLESS)));
    faults.addAll(Allocated.lost(Server.spec(before), spec, shared));
    if (generation(after) > generation(before) + 1) {
      faults.add(
          Fault.of("took more than one generation", "", generation(before) + 1, generation(after)));
    }
    return faults;
  }

  /** The faults of an edit that the library refused. */
  List<Fault> refused(WriteRefusedException refusal, Map<String, Object> after) {
    String type = refusal.getClass().getSimpleName();
    String message = String.valueOf(refusal.getMessage());
    List<Fault> faults = new ArrayList<>();
    if (refusal.paths().isEmpty()) {
      faults.add(new Fault(type + " names no field", "", message));
    } else if (isAllowed() && !isOutOfTheirBounds(message)) {
      refusal
          .paths()
          .forEach(
              path ->
                  faults.add(
                      new Fault(
                          type + " for a step that the server allows", path.toString(), message)));
    }
    if (!Server.spec(after).equals(Server.spec(before))) {
      faults.add(
          Fault.of("a refused edit changed the spec", "", Server.spec(before), Server.spec(after)));
    }
    return faults;
  }

  /**
   * Whether B conflicts with a limit that was added by hand, such as a memory limit below B's
   * request, and the error message suggests the option {@code exclusive}.
   */
  private boolean isOutOfTheirBounds(String message) {
    return BOUND.matcher(message).find()
        && message.contains("exclusive")
        && server.fresh(Additions.addedTo(wanted, before)).isEmpty();
  }

  /** Whether an update can take the stored object to the spec that it should have. */
  boolean isAllowed() {
    Map<String, Object> shared = withAdditions(before);
    return server
        .replaced(server.read(), Allocated.carriedOver(Server.spec(before), shared))
        .filter(result -> expecting(shared).differences(result).isEmpty())
        .isPresent();
  }

  /**
   * The spec of an object created from B and the hand editor's additions. If the server refuses
   * that, or if the additions override a field of B, then they must not survive the edit, and this
   * returns the spec of B alone.
   */
  private Map<String, Object> withAdditions(Map<String, Object> stored) {
    Map<String, Object> sum = Additions.addedTo(wanted, stored);
    return sum.equals(wanted)
        ? fresh
        : server
            .fresh(sum)
            .filter(shared -> expecting(shared).differences(shared).isEmpty())
            .orElse(fresh);
  }

  private Expectation expecting(Map<String, Object> shared) {
    return new Expectation(wanted, Allocated.without(fresh), Allocated.without(shared));
  }

  private boolean isInUnchangedTemplate(Fault fault, Map<String, Object> spec) {
    return POD_TEMPLATES.stream()
        .filter(template -> fault.path().startsWith(".spec." + String.join(".", template) + "."))
        .map(template -> template.toArray(String[]::new))
        .anyMatch(
            template ->
                Objects.equals(
                    Trees.get(spec, template), Trees.get(Server.spec(before), template)));
  }

  private static boolean isNamedIn(List<String> warnings, Fault fault) {
    String field = fault.path().substring(fault.path().lastIndexOf('.') + 1);
    return warnings.stream().anyMatch(warning -> warning.contains(field));
  }

  private static long generation(Map<String, Object> object) {
    return Trees.get(object, "metadata", "generation") instanceof Number number
        ? number.longValue()
        : 0;
  }
}
