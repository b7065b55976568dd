package dev.hygiene.samples.demo;

import dev.hygiene.samples.tunnel.DnsProvider;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one operator did over Flux's syncs and a restart, then over Helm's chart upgrades and a
 * restart, and then for a real edit. Its first reconcile of the new objects is in none of them.
 */
record Run(Run.Phase flux, Run.Phase helm, Run.Phase edit) {
  record Phase(Activity activity, int dnsCalls) {}

  /** Counts calls, and outlives the operator. */
  static final class CountingDns implements DnsProvider {
    private final AtomicInteger calls = new AtomicInteger();

    @Override
    public void upsert(String hostname, String address) {
      calls.incrementAndGet();
    }

    @Override
    public void delete(String hostname) {
      calls.incrementAndGet();
    }

    private Phase end(Activity activity) {
      return new Phase(activity, calls.getAndSet(0));
    }
  }

  static Run of(
      ControlPlane plane, Path deploy, int syncs, CountingDns dns, Scenario.Operator operator) {
    try (Scenario scenario = Demo.withRoom(Scenario.on(plane))) {
      scenario.readyWorkloads().apply(deploy.resolve("example"));
      dns.end(scenario.startOperator(operator));
      Phase flux = dns.end(scenario.churn(syncs, GitOpsTool.FLUX_2));
      Phase helm = dns.end(scenario.churn(syncs, GitOpsTool.HELM_4));
      return new Run(flux, helm, dns.end(scenario.apply(deploy.resolve("example-edited"))));
    }
  }

  /** Where the run fell short of silence, and of exactly one rollout for the edit. */
  List<String> failures(String workload) {
    List<String> failures = new ArrayList<>();
    Activity syncs = flux.activity().plus(helm.activity());
    try {
      syncs.assertQuiet();
      edit.activity().assertRollouts(workload).assertDocumentsUnchanged();
    } catch (AssertionError e) {
      failures.add(String.valueOf(e.getMessage()));
    }
    if (syncs.generations() > 0) {
      failures.add("The syncs raised a generation.");
    }
    if (flux.dnsCalls() + helm.dnsCalls() + edit.dnsCalls() > 0) {
      failures.add("The DNS provider was called, and no record had to change.");
    }
    return failures;
  }
}
