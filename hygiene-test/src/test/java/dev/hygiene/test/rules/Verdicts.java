package dev.hygiene.test.rules;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.List;

/** Runs a rule on a few classes. */
final class Verdicts {
  private Verdicts() {}

  static List<String> messages(ArchRule rule, Class<?>... classes) {
    return rule.evaluate(new ClassFileImporter().importClasses(classes))
        .getFailureReport()
        .getDetails();
  }

  /** The members that the rule reports, such as {@code Spec.port}. */
  static List<String> places(ArchRule rule, Class<?>... classes) {
    return messages(rule, classes).stream()
        .map(message -> message.replaceAll(" .*", "").replaceAll(".*\\$", ""))
        .toList();
  }

  abstract static class Resource<S, T> extends CustomResource<S, T> {}
}
