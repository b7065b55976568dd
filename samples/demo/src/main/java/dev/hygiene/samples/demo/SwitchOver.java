package dev.hygiene.samples.demo;

import static java.util.stream.Collectors.joining;

import dev.hygiene.fabric8.Preview;
import dev.hygiene.samples.demo.naive.PlainKafkaOperator;
import dev.hygiene.samples.kafka.KafkaOperator;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import java.nio.file.Path;
import java.util.List;

/** The hygienic Kafka operator takes the plain one's place, after a look at what that would do. */
final class SwitchOver {
  private SwitchOver() {}

  static Act play(ControlPlane plane, Path deploy) {
    try (Scenario scenario = Demo.withRoom(Scenario.on(plane))) {
      scenario.apply(deploy.resolve("example"));
      scenario.startOperator(Demo.oneAtATime(PlainKafkaOperator::start));
      scenario.stopOperator().apply(deploy.resolve("example-edited"));

      Preview preview = new Preview();
      Activity observed =
          scenario.startOperator(
              Demo.oneAtATime(
                  (client, namespace) -> KafkaOperator.observe(client, namespace, preview)));
      Activity real = scenario.startOperator(Demo.oneAtATime(KafkaOperator::start));

      List<Preview.Entry> rolls =
          preview.entries().stream().filter(entry -> entry.restart().shouldRestart()).toList();
      List<String> foretold =
          rolls.stream()
              .map(entry -> entry.object().replace(" " + scenario.namespace(), ""))
              .toList();
      return new Act(
          """
          A preview of the switch from plain JOSDK, with an edit waiting
             %s
             %s
             The preview stored %d writes. Then the real run rolled: %s
          """
              .formatted(
                  preview.toString().lines().findFirst().orElseThrow(),
                  rolls.stream()
                      .flatMap(entry -> entry.toString().lines())
                      .collect(joining("\n   ")),
                  observed.writes().size(),
                  String.join(", ", real.rollouts())),
          observed.writes().isEmpty() && foretold.equals(real.rollouts())
              ? List.of()
              : List.of("The preview should store nothing, and foretell the rollouts."));
    }
  }
}
