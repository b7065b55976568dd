package com.example;

import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;

class OwnHash {
  static RestartDecision apply(Hygiene hygiene, Wiki wiki, Secret login, StatefulSet cached) {
    RestartHash hash = RestartHash.builder().add("login", login).pausedBy(wiki).build();
    StatefulSet live = hygiene.recordBaseline(cached, hash);
    hygiene.apply(login);
    return hygiene.apply(Parts.servers(wiki), live, hash).restart();
  }
}
