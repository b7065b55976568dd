package com.example;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.Preview;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

class Previewing {
  static String preview(KubernetesClient client, Wiki wiki) {
    Preview preview = new Preview();
    KubernetesClient dryRuns = preview.dryRunning(client);
    Hygiene hygiene = Hygiene.builder(dryRuns, "wiki").observeOnly(preview).build();
    hygiene.applyChildren(wiki, List.of(Parts.servers(wiki)));
    return preview.toString();
  }
}
