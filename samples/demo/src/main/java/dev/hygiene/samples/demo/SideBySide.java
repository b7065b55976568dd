package dev.hygiene.samples.demo;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.samples.demo.naive.NaiveTunnelOperator;
import dev.hygiene.samples.demo.naive.PlainKafkaOperator;
import dev.hygiene.samples.kafka.KafkaOperator;
import dev.hygiene.samples.tunnel.TunnelOperator;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Puts a naive operator and a sample through the same syncs, restart and edit. */
final class SideBySide {
  private static final int SYNCS = 20;
  private static final String ROW = "   %-26s%-13s%7s%13s%10s%11s";
  private static final String TOOLS =
      """

         The manifests stay the same, and each series ends with a restart of the operator. Flux is today's.
         Helm is version 4 with --force-conflicts, and only the helm.sh/chart label changes. The edit comes by Helm too.
      """;

  private SideBySide() {}

  static Act tunnel(ControlPlane plane, Path deploy) {
    List<String> reasons = new CopyOnWriteArrayList<>();
    HygieneListener listener =
        new HygieneListener() {
          @Override
          public void restart(HasMetadata workload, RestartDecision decision) {
            reasons.addAll(decision.reasons());
          }
        };
    var naiveDns = new Run.CountingDns();
    var dns = new Run.CountingDns();
    var naive =
        Demo.inBackground(
            () ->
                Run.of(
                    plane,
                    deploy,
                    SYNCS,
                    naiveDns,
                    (client, namespace) -> NaiveTunnelOperator.start(client, naiveDns)));
    Run hygienic =
        Run.of(
            plane,
            deploy,
            SYNCS,
            dns,
            (client, namespace) -> TunnelOperator.start(client, namespace, dns, listener));
    return new Act(
        "A tunnel operator on fabric8\n\n"
            + table("naive", naive.join(), hygienic, true)
            + TOOLS
            + "\n   Why the hygienic operator rolled: %s\n".formatted(String.join("; ", reasons)),
        hygienic.failures("Deployment/edge"));
  }

  static Act kafka(ControlPlane plane, Path deploy) {
    var unused = new Run.CountingDns();
    var plain =
        Demo.inBackground(
            () -> Run.of(plane, deploy, SYNCS, unused, Demo.oneAtATime(PlainKafkaOperator::start)));
    Run hygienic = Run.of(plane, deploy, SYNCS, unused, Demo.oneAtATime(KafkaOperator::start));
    return new Act(
        "A Kafka operator on the Java Operator SDK\n\n"
            + table("plain JOSDK", plain.join(), hygienic, false)
            + "\n   The plain one has JOSDK's default settings, and copies every label to its children.\n   It wakes only for a new generation, so its pods roll when it restarts.\n",
        hygienic.failures("StatefulSet/events-kafka"));
  }

  private static String table(String name, Run naive, Run hygienic, boolean withDns) {
    return Stream.of(
            ROW.formatted(
                "", "operator", "writes", "generations", "rollouts", withDns ? "DNS calls" : ""),
            row(SYNCS + " Flux syncs", name, naive.flux(), withDns),
            row("", "hygienic", hygienic.flux(), withDns),
            row(SYNCS + " Helm chart upgrades", name, naive.helm(), withDns),
            row("", "hygienic", hygienic.helm(), withDns),
            row("one real edit", name, naive.edit(), withDns),
            row("", "hygienic", hygienic.edit(), withDns))
        .map(line -> line.stripTrailing() + "\n")
        .collect(joining());
  }

  private static String row(String step, String operator, Run.Phase phase, boolean withDns) {
    Activity activity = phase.activity();
    return ROW.formatted(
        step,
        operator,
        activity.writes().size(),
        activity.generations(),
        activity.rollouts().size(),
        withDns ? phase.dnsCalls() : "");
  }
}
